import { oneLine } from '../base/plain.ts';

/** Makes any text one line of Markdown that is no heading, comment, fence, list, table or conflict marker. */
export const escapeText = (text: string): string =>
  oneLine(text)
    .replace(/<(\\*!--)/g, '<\\$1')
    .replace(/--(\\*>)/g, '--\\$1')
    .replace(/^(?:[#>|*+[{_=•\\-]|```|~~~|<{7})/, '\\$&')
    .replace(/^(\d+)([.)] )/, '$1\\$2');

const LEADING_ESCAPE = /^\\([#>|*+[{_=•\\`~-]|<{7})|^(\d+)\\([.)] )/;

/** For text that was escaped on its own and then put after a label. */
export const withoutLeadingEscape = (text: string): string => text.replace(LEADING_ESCAPE, '$1$2$3');

export function unescapeText(text: string): string {
  if (!text.includes('\\')) return text;
  return withoutLeadingEscape(text)
    .replace(/--\\(\\*>)/g, '--$1')
    .replace(/<\\(\\*!--)/g, '<$1');
}
