// What the page says when it cannot start.

const root: HTMLElement = document.documentElement;

function show(state: string, reason: string): void {
  root.dataset.state = state;
  (document.getElementById("broken-reason") as HTMLElement).textContent = reason;
}

export function showFailure(reason: string): void {
  show("broken", reason);
}

/** Says that a download failed, and resolves when the student asks for it again. */
export function offerRetry(reason: string): Promise<void> {
  show("unfetched", reason);
  return new Promise((resolve): void => {
    (document.getElementById("retry") as HTMLElement).onclick = (): void => {
      show("loading", "");
      resolve();
    };
  });
}
