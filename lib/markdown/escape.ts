import { oneLine } from '../text/plain.ts';

/** Makes any text one line of Markdown that is no heading, comment, fence, list or table. */
export const escapeText = (text: string): string =>
  oneLine(text)
    .replace(/<(\\*!--)/g, '<\\$1')
    .replace(/--(\\*>)/g, '--\\$1')
    .replace(/^(?:[#>|*+[{_=•\\-]|```|~~~)/, '\\$&')
    .replace(/^(\d+)([.)] )/, '$1\\$2');

export const escapeCell = (text: string): string => escapeText(text).replace(/\\?\|/g, '\\|');

export function unescapeText(text: string): string {
  if (!text.includes('\\')) return text;
  return text
    .replace(/^\\([#>|*+[{_=•\\`~-])|^(\d+)\\([.)] )/, '$1$2$3')
    .replace(/--\\(\\*>)/g, '--$1')
    .replace(/<\\(\\*!--)/g, '<$1');
}
