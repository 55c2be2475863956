/** Names and messages come from other people, and must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

/** The same for JSON on one line, whose value stays as it is. JSON itself escapes only the first 32 controls. */
export function printableJson(json: string): string {
  return json.replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
