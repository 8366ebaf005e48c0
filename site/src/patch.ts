// Brings a panel up to date in place, so that focus, scrolling and half-typed text survive.
import morphdom from "morphdom";

/** The reply that is being shown has a new result, which a view must not scroll away. */
let hasNews = false;

/** What is to take the focus when it is drawn, as a selector. */
let awaited: string | undefined;

export function patch(panel: HTMLElement, html: string): void {
  const next = panel.cloneNode(false) as HTMLElement;
  next.innerHTML = html;
  const hadFocus = panel.contains(document.activeElement);
  const revealed = new Set(revealTokens(panel).map(([token]) => token));
  const shown = howShown(panel);
  const news = newsIn(panel);

  morphdom(panel, next, { childrenOnly: true, onBeforeElUpdated: shouldUpdate });

  if (hadFocus && !panel.contains(document.activeElement)) {
    panel.focus({ preventScroll: true });
  }
  // The other panels of the same reply may yet move this one, or change the size of its type.
  queueMicrotask((): void => {
    if ((newsIn(panel) ?? news) !== news) showNews();
    // A lesson's pointer reveals the whole view, and comes before any news.
    const pointer = panel.firstElementChild?.getAttribute("data-reveal");
    const staysPut = hasNews && panel.id === "view" && (!pointer || revealed.has(pointer));
    if (staysPut || howShown(panel) !== shown) revealWithin(panel);
    if (!staysPut) revealNew(panel, revealed);
    focusAwaited(panel);
  });
}

function newsIn(panel: HTMLElement): string | null | undefined {
  return panel.querySelector("[data-news]")?.getAttribute("data-news");
}

function showNews(): void {
  document.querySelector(".work")?.scrollTo({ top: 0 });
  hasNews = true;
  queueMicrotask((): void => {
    hasNews = false;
  });
}

function focusAwaited(panel: HTMLElement): void {
  const element = awaited && panel.querySelector<HTMLElement>(awaited);
  if (!element) return;
  awaited = undefined;
  element.focus();
}

function noteAwaited(event: Event): void {
  const { target } = event;
  const acts = event instanceof KeyboardEvent ? event.key === "Enter" : target instanceof HTMLButtonElement;
  awaited = acts && target instanceof HTMLElement ? target.dataset.thenFocus : undefined;
}

document.addEventListener("click", noteAwaited, true);
document.addEventListener("keydown", noteAwaited, true);

// To reveal a view is also to reveal what is marked in it, which may have been scrolled away since.
function revealNew(panel: HTMLElement, revealed: Set<string | null>): void {
  let outer: Element | undefined;
  for (const [token, element] of revealTokens(panel)) {
    const isInside = outer?.contains(element) ?? false;
    if (isInside || !revealed.has(token)) reveal(element);
    if (!isInside && !revealed.has(token)) outer = element;
  }
}

function reveal(element: Element): void {
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function howShown(panel: HTMLElement): string | null | undefined {
  return panel.firstElementChild?.getAttribute("data-shown");
}

// When the type changes size, or a hidden view comes back, each of its lists must find its place again. The page stays where it is.
function revealWithin(panel: HTMLElement): void {
  const kept: [Element, number][] = [];
  for (let element: Element | null = panel; element; element = element.parentElement) {
    kept.push([element, element.scrollTop]);
  }
  for (const [, element] of revealTokens(panel)) reveal(element);
  for (const [element, top] of kept) element.scrollTop = top;
}

function revealTokens(panel: HTMLElement): [string | null, Element][] {
  return Array.from(panel.querySelectorAll("[data-reveal]"), (element) => [
    element.getAttribute("data-reveal"),
    element,
  ]);
}

function shouldUpdate(current: HTMLElement, next: HTMLElement): boolean {
  if (current instanceof HTMLTextAreaElement && next instanceof HTMLTextAreaElement) {
    next.value = current.value;
  }
  // The engine's idea of a box that is being typed in is always a little behind. With a new action, it is a new box.
  if (current === document.activeElement && current instanceof HTMLInputElement && current.matches(":read-write")) {
    if (current.dataset.input === next.dataset.input) (next as HTMLInputElement).value = current.value;
  }
  // The engine knows nothing of a box's text before Enter sends it.
  if (current instanceof HTMLInputElement && current.dataset.enter && current.dataset.enter === next.dataset.enter) {
    (next as HTMLInputElement).value = current.value;
  }
  return true;
}

// Since scrolling survives, a command's verdict would be out of sight once the pane has been scrolled down.
document.addEventListener("click", ({ target }: MouseEvent): void => {
  if (target instanceof Element && target.closest(".tries button, #rebuild")) {
    document.querySelector(".work")?.scrollTo({ top: 0 });
  }
});
