/** Quotes text as one word of a POSIX shell command. */
export const shellWord = (text: string): string =>
  /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

const READER =
  /^(?:cd|pwd|ls|tree|cat|head|tail|wc|echo|[ef]?grep|rg|diff|sort|sed -n|find(?!.* -(?:delete|exec))|git (?:status|log|show|diff|grep|blame|ls-files))(?:\s|$)/;

/** Whether a command line plainly changes no file. */
export function onlyReads(command: string): boolean {
  const code = command.slice(0, 2000).replace(/"[^"]*"|'[^']*'|\d?>(?:&\d| ?\/dev\/null)/g, '');
  return !/[>`]|\$\(/.test(code) && code.split(/[|;&\n]+/).every((part) => !part.trim() || READER.test(part.trim()));
}
