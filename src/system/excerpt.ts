/** The start of outside text, fit for a message: quoted, on one line, with all but printable ASCII escaped. */
export function excerpt(text: string, maxLength: number = 60): string {
  return escapeToAscii(JSON.stringify(text.length > maxLength ? `${text.slice(0, maxLength)}...` : text));
}

export function escapeToAscii(text: string): string {
  return text.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
