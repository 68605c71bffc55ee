import { oneLine } from '../base/plain.ts';

/** Makes any text one line of Markdown that is no heading, comment, fence, list, table or conflict marker. */
export const escapeText = (text: string): string =>
  oneLine(text)
    .replace(/<(\\*!--)/g, '<\\$1')
    .replace(/--(\\*>)/g, '--\\$1')
    .replace(/^(?:[#>|*+[{_=•\\-]|```|~~~|<{7})/, '\\$&')
    .replace(/^(\d+)([.)] )/, '$1\\$2');

export const escapeCell = (text: string): string => escapeText(text).replace(/\\?\|/g, '\\|');

export function unescapeText(text: string): string {
  if (!text.includes('\\')) return text;
  return text
    .replace(/^\\([#>|*+[{_=•\\`~-]|<{7})|^(\d+)\\([.)] )/, '$1$2$3')
    .replace(/--\\(\\*>)/g, '--$1')
    .replace(/<\\(\\*!--)/g, '<$1');
}
