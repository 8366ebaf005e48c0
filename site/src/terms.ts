// A term opens its entry, which is a native popover. This puts it beside the word, and shows one at a time.

const margin = 8;

function placeBeside(word: Element): void {
  const box = word.getBoundingClientRect();
  const { clientHeight } = document.documentElement;
  const isBelow = box.bottom < clientHeight - box.top;
  const style = document.getElementById("terms")?.style;
  style?.setProperty("--term-left", `${box.left}px`);
  style?.setProperty("--term-top", isBelow ? `${box.bottom + margin}px` : "auto");
  style?.setProperty("--term-bottom", isBelow ? "auto" : `${clientHeight - box.top + margin}px`);
  style?.setProperty("--term-room", `${(isBelow ? clientHeight - box.bottom : box.top) - 2 * margin}px`);
}

document.addEventListener("click", ({ target }: MouseEvent): void => {
  const pressed = target instanceof Element ? target.closest(".term, #terms a") : null;
  const entry = pressed?.closest<HTMLElement>("[popover]");
  // A related term takes this entry's place, and closing it returns the focus to the word in the text.
  if (entry) entry.hidePopover();
  else if (pressed) placeBeside(pressed);
});

// The autofocus attribute would do this too, but a browser complains of it in another site's frame.
document.addEventListener(
  "toggle",
  ({ target }: Event): void => {
    if (target instanceof HTMLElement && target.matches("#terms :popover-open")) target.focus();
  },
  { capture: true },
);
