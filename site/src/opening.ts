// Shows the first example, which the engine linked and drew when the site was built, until the engine itself has come.
import { isStoreEmpty } from "./store";

const root: HTMLElement = document.documentElement;

/** A fragment with no "=" is only a place in the page. */
function namesSomething(): boolean {
  return /=|(^#|&)embed(&|$)/.test(location.hash) || history.state?.place !== undefined;
}

/** Whether the engine would open on the first example too. Anyone else must not take it for their own work. */
async function isNewcomer(): Promise<boolean> {
  return !namesSomething() && (await isStoreEmpty()) && !namesSomething();
}

/** The editor's script is larger than all the rest of the opening. editor.ts goes on from this box. */
function standInFor(editor: Element): void {
  const box = Object.assign(document.createElement("textarea"), {
    value: editor.getAttribute("text"),
    ariaLabel: editor.getAttribute("name"),
    spellcheck: false,
    autocapitalize: "off",
  });
  box.onkeydown = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (key === "Enter" && (ctrlKey || metaKey)) document.getElementById("rebuild")?.click();
  };
  // The engine will echo each text that early.ts keeps, and the editor must know them for the student's own.
  const typed: string[] = [];
  box.oninput = (): void => void typed.push(box.value);
  editor.append(Object.assign(box, { typed }));
}

/** Resolves to whether it showed the opening. */
export async function showOpening(): Promise<boolean> {
  if (!(await isNewcomer())) return false;
  root.lang = navigator.language.toLowerCase().startsWith("zh") ? "zh-Hans" : "en";
  const { content, dataset } = document.getElementById(`opening-${root.lang}`) as HTMLTemplateElement;
  root.dataset.pane = dataset.pane;
  root.toggleAttribute("data-drawn", true);
  for (const panel of content.querySelectorAll<HTMLElement>("[data-panel]")) {
    document.getElementById(panel.dataset.panel ?? "")?.replaceChildren(...panel.childNodes);
  }
  document.querySelectorAll("code-editor").forEach(standInFor);
  (document.getElementById("command") as HTMLTextAreaElement).value = dataset.command ?? "";
  document.title = dataset.title ?? "";
  // A share link that is pasted into the address bar does not load the page again.
  addEventListener("hashchange", (): void => {
    if (location.hash.includes("=")) root.removeAttribute("data-drawn");
  });
  return true;
}
