// The script of index.html. It is small, and fetches the rest only when the opening is on screen.
import { build } from "./build";
import { Early } from "./early";
import { showOpening } from "./opening";
import "./panes";
import { offerRetry } from "./splash";
import "./terms";

function fetchPageScript(): void {
  const src = build.hashed["page.js"];
  const script = Object.assign(document.createElement("script"), { src });
  script.onerror = (): void => {
    script.remove();
    offerRetry(src).then(fetchPageScript);
  };
  document.head.append(script);
}

const glasslinkEarly = new Early();
Object.assign(globalThis, { glasslinkEarly }); // hosted.ts takes it from there

showOpening().then((isDrawn: boolean): void => {
  glasslinkEarly.isDrawn = isDrawn;
  fetchPageScript();
});
