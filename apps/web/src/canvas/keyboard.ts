export const commandKey = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

function focusIsIn(selector: string): boolean {
  return Boolean(document.activeElement?.closest(selector));
}

/** A text box, a dialog or a menu has the keyboard. */
export function isTyping(): boolean {
  const textBox = 'input:not([type="checkbox"], [type="range"]), textarea, [contenteditable="true"]';
  return focusIsIn(`${textBox}, [role="dialog"], [role="menu"]`);
}

/** The settings and the inspector have keys of their own, so only these places pass keys to the canvas. */
export function isForCanvas(): boolean {
  return !isTyping() && (document.activeElement === document.body || focusIsIn(".workspace-drawing"));
}
