// The page's end of the engine's worker.
import type { Answer, Parts } from "./worker";

export class Engine {
  /** Takes the place of the last part of the next request. */
  attachment: Uint8Array<ArrayBuffer> | undefined;
  private worker: Worker | undefined;
  private fail: (reason: string) => void = () => {};

  constructor(
    private readonly script: string,
    private readonly module: WebAssembly.Module,
  ) {}

  /** Sends one request. If it is rejected the engine is gone, and the next request starts another. */
  ask(parts: Parts): Promise<Parts> {
    if (this.attachment) parts[parts.length - 1] = this.attachment;
    this.attachment = undefined;
    const module = this.worker ? undefined : this.module; // posting it takes time
    this.worker ??= new Worker(this.script);
    const worker = this.worker;
    return new Promise((resolve, reject) => {
      this.fail = (reason: string): void => reject(reason);
      worker.onerror = (event: ErrorEvent): void => this.end(event.message ?? "the worker did not load");
      worker.onmessage = ({ data }: MessageEvent<Answer>): void =>
        "failure" in data ? this.end(data.failure) : resolve(data.parts);
      worker.postMessage({ module, parts }, { transfer: parts.map((part) => part.buffer) });
    });
  }

  /** Ends the engine whatever it is doing. After a trap it would still answer, from broken memory. */
  end(reason: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.fail(reason);
  }
}
