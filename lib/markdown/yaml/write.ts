// Loaded on use, since every command that writes anything reaches this file through the table of writers.
const matter = (): typeof import('gray-matter') => require('gray-matter');

const refuse = (): never => {
  throw new Error('front matter is data, and is never run');
};

// Unless told otherwise, gray-matter runs front matter that opens with `---js`, even while it writes.
const OPTIONS = { engines: { javascript: refuse }, lineWidth: -1, skipInvalid: true, noRefs: true };

/** Valid YAML between two `---` lines. Undefined values are left out. */
export const asFrontMatter = (data: object): string =>
  `${matter().stringify({ content: '' }, data, OPTIONS).trimEnd()}\n`;

export const asYaml = (data: object): string => asFrontMatter(data).slice('---\n'.length, -'---\n'.length);
