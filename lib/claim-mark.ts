/** Sets the checkbox of a todo's line. A line without one is left as it is. */
export const withMark = (line: string, mark: string): string =>
  line.replace(/^([\s>]*(?:[-*+•]|\d{1,4}[.)])\s*)\[[^\]]{0,13}\](?!\()/, `$1[${mark}]`);
