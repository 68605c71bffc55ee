import type { Document, Span } from '../../files/document.ts';

// Agents write YAML by eye. A strict parser rejects a quarter of their files and cuts `Fix task #21` to `Fix task`, so
// this reader goes by indentation alone, keeps every value as text, and knows no tags, anchors or languages.

/** A key with its value, or a member of a list. */
export interface YamlNode extends Span {
  key?: string;
  /** As written, with continuation lines joined. */
  raw: string;
  /** The lines of a `|` or `>` scalar. */
  block?: string[];
  children: YamlNode[];
  indent: number;
}

/** Markdown that stands where YAML was expected. */
export interface Prose extends Span {
  /** The headings above it, outermost first. */
  titles: string[];
}

export interface Yaml {
  nodes: YamlNode[];
  prose: Prose[];
}

type Preceding = 'text' | 'gap' | 'heading';

const TOP_KEY = /^["']?([A-Za-z_][\w-]{0,60}(?: \w{1,20}){0,2})["']? ?:(?!\/\/)/;
const NESTED_KEY = /^("(?:[^"\\]|\\.){1,200}"|'[^']{1,200}'|[^\s"'[{][^:]{0,200}):(?=\s|$)/;
const MEMBER = /^-(?:\s+|$)/;
const MAX_DEPTH = 32;

class Tree {
  readonly nodes: YamlNode[] = [];
  private open: YamlNode[] = [];

  get last(): YamlNode | undefined {
    return this.open.at(-1);
  }

  close(): void {
    this.open = [];
  }

  add(line: Span, indent: number, key: string | undefined, value: string): void {
    const block = /^[|>][+\d-]{0,2}(?:\s+#.*)?$/.test(value) ? [] : undefined;
    const node = { start: line.start, end: line.end, indent, key, raw: block ? '' : value, block, children: [] };
    (this.last?.children ?? this.nodes).push(node);
    this.open.push(node);
    this.reach(line);
  }

  extend(line: Span, text: string): void {
    const node = this.last as YamlNode;
    if (node.block) node.block.push(text);
    else node.raw += node.raw ? ` ${text}` : text;
    this.reach(line);
  }

  /** Places a line below the top level. */
  nest(line: Span, indent: number, text: string): void {
    const dash = MEMBER.exec(text)?.[0] ?? '';
    const content = text.slice(dash.length);
    const key = NESTED_KEY.exec(content);
    // A list may stand at its key's own indentation.
    const depth = this.open.findLastIndex(
      (node) => node.indent < indent || (node.indent === indent && dash && node.key !== undefined && !node.raw),
    );
    const parent = this.open[depth];
    if (!parent || parent.raw || depth >= MAX_DEPTH || !(dash || key)) {
      this.extend(line, text);
      return;
    }
    this.open.length = depth + 1;
    if (dash) this.add(line, indent, undefined, key ? '' : content);
    if (key) this.add(line, indent + dash.length, key[1], content.slice(key[0].length).trim());
  }

  private reach({ end }: Span): void {
    for (const node of this.open) node.end = end;
  }
}

export function readYaml(document: Document, span: Span = document): Yaml {
  const tree = new Tree();
  const prose: Prose[] = [];
  let titles: string[] = [];
  let passage: Prose | undefined;
  let follows: Preceding = 'gap';
  for (let start = span.start; start < span.end; start = document.nextLine(start)) {
    const line = { start, end: document.lineEnd(start) };
    const whole = document.text(start, line.end);
    const text = whole.trim();
    const margin = whole.slice(0, whole.length - whole.trimStart().length);
    const indent = margin.replaceAll('\t', '  ').length;
    const { last } = tree;
    const key = indent && (last || passage) ? null : TOP_KEY.exec(text);
    const [, hashes, title = ''] = (!indent && /^(#{1,6})(?:\s|$)(.*)/s.exec(text)) || [];
    // There, `Note: ...` starts a sentence.
    const isUnderHeading = passage ? passage.titles.length > 0 : !last && titles.length > 1;
    const before: Preceding = follows;
    follows = text ? 'text' : before === 'heading' ? before : 'gap';
    if (!text) continue;
    if (last?.block && indent > last.indent) tree.extend(line, text);
    else if (passage && document.blockAt(start + margin.length)) passage.end = line.end;
    else if (hashes !== undefined) {
      // A comment, unless prose turns out to follow.
      titles = [...Array.from({ length: hashes.length - 1 }, (_, level) => titles[level] ?? ''), title.trim()];
      if (hashes.length > 1) tree.close();
      [passage, follows] = [undefined, 'heading'];
    } else if (!indent && /^(?:-{3,}|\.{3})$/.test(text)) {
      tree.close();
      passage = undefined;
    } else if (!passage && !indent && (/^```ya?ml$/.test(text) || (last && text === '```'))) tree.close();
    else if (key && !(isUnderHeading && /^[A-Z]|^\S+ /.test(key[0]))) {
      tree.close();
      tree.add(line, indent, key[1], text.slice(key[0].length).trim());
      [passage, titles] = [undefined, []];
    } else if (
      last &&
      (indent || (before === 'text' && !text.startsWith('**')) || (MEMBER.test(text) && !tree.nodes.at(-1)?.raw))
    ) {
      if (!/^#(?:\s|$)/.test(text) || (last.raw && indent > last.indent)) tree.nest(line, indent, text);
    } else if (passage) passage.end = line.end;
    else {
      tree.close();
      passage = { ...line, titles: titles.filter(Boolean) };
      prose.push(passage);
    }
  }
  return { nodes: tree.nodes, prose };
}

/** The lines between the first two `---`, if no section starts above them. */
export function frontMatter(document: Document): Span | undefined {
  const rules = /(?:^(?:\xef\xbb\xbf)?|\n)---[ \t]*(?=\r?\n|$)/g;
  const [opening, closing] = [rules.exec(document.raw), rules.exec(document.raw)];
  if (!opening || !closing || document.raw.slice(0, opening.index).includes('\n## ')) return undefined;
  return { start: document.nextLine(opening.index + 1), end: closing.index + 1 };
}
