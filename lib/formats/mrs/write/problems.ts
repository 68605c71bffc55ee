import { dayOf } from '../../../base/dates.ts';
import { Misuse, Refusal } from '../../../base/errors.ts';
import { comparable, oneLine } from '../../../base/plain.ts';
import type { Document, Span } from '../../../files/document.ts';
import { appendBlock, insert, numberAfter, setField, splice } from '../../../markdown/edit.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { fieldOf, findField, type Item, introduces } from '../../../markdown/items.ts';
import { entriesOf } from '../../../markdown/log.ts';
import { titleOf } from '../../../markdown/sections.ts';
import { redact } from '../../../secrets/redact.ts';
import { isSameText } from '../../../task/matching.ts';
import type { Task } from '../../../task/task.ts';
import type { RecordChange, RecordEdit } from '../../writer-contract.ts';
import { PROBLEM_FIELDS, PROBLEM_STATUSES, type Problem, problemAt } from '../read/problems.ts';
import { fieldLine } from './logs.ts';
import { openOrStart } from './templates.ts';

type Fields = RecordChange['fields'];

/** What the command itself writes in these fields, and so need not keep. */
const ROUTINE: Record<string, RegExp> = { Status: /^\w+$/, 'Last verified': /^[\d-]{10}$/ };

const flagOf = (field: string): string => field.toLowerCase().replace(' ', '-');
const numberOf = (id: string): number => Number(id.replace(/^P/i, ''));

const problemsIn = (document: Document): Problem[] =>
  entriesOf(document).flatMap((entry) => problemAt(document, entry) ?? []);

function problemWithId(document: Document, id: string): Problem {
  const [problem, twin] = problemsIn(document).filter((candidate) => numberOf(candidate.id) === numberOf(id));
  if (!problem) throw new Refusal(`${document.file} has no problem ${id}. Find its id with: carryover recall WORDS`);
  if (twin) throw new Refusal(`${document.file} has two problems named ${problem.id}. Renumber one.`);
  return problem;
}

function add(document: Document, { symptom = '', ...given }: Fields): [Document, string] {
  const problems = problemsIn(document);
  const fields: Fields = { ...given, status: given.status ?? 'open', signature: given.signature ?? symptom };
  const isSame = (problem: Problem, name: string): boolean =>
    comparable(problem.field(name)) === comparable(oneLine(fields[name] ?? ''));
  const known = problems.find((one) => one.status !== 'superseded' && isSame(one, 'signature') && isSame(one, 'scope'));
  if (known)
    throw new Refusal(
      `${known.id} has this signature and scope. Add to it: carryover problem attempt ${known.id} TEXT`,
    );
  const id = `P${String(numberAfter(problems.map((problem) => numberOf(problem.id)))).padStart(3, '0')}`;
  const lines = PROBLEM_FIELDS.map((name) => fieldLine(name, fields[flagOf(name)] ?? '—'));
  const block = [`## ${escapeText(`${id}: ${symptom}`)}`, ...lines, '', '### Attempts'].join('\n');
  return [appendBlock(document, block), id];
}

function withField(document: Document, id: string, name: string, value: string): Document {
  const { items, entry } = problemWithId(document, id);
  const field = findField(items, name.toLowerCase());
  if (field) return setField(document, field.item, value);
  return insert(document, items.at(-1)?.end ?? document.lineEnd(entry.start), `\n${fieldLine(name, value)}`);
}

/** The steps, remarks and code that go on from a field's line, from the end of that line. */
function detailsOf(document: Document, { items }: Problem, name: string): Span | undefined {
  const line = findField(items, name.toLowerCase())?.item;
  if (!line) return undefined;
  // A field that is indented by mistake is still the problem's own.
  const fields = PROBLEM_FIELDS.map((field) => items.findLast((item) => fieldOf(item)?.name === field.toLowerCase()));
  let end = line.end;
  const goesOn = (item: Item): boolean =>
    item.indent > line.indent ||
    (!fieldOf(item) && (introduces(line) || (item.kind !== 'bullet' && item.start === document.nextLine(end))));
  for (const item of items.slice(items.indexOf(line) + 1)) {
    if (fields.includes(item) || !goesOn(item)) break;
    end = item.end;
  }
  return end > line.end ? { start: line.end, end } : undefined;
}

/** `details` are whole lines, to stand under the attempt. */
function withAttempt(document: Document, id: string, text: string, details = ''): Document {
  const { entry } = problemWithId(document, id);
  const attempts = document.headingsIn(entry).find((heading) => /^attempts/i.test(titleOf(document, heading)));
  let end = attempts?.bodyEnd ?? entry.end;
  while (/[\r\n]/.test(document.raw.charAt(end - 1))) end--;
  return insert(document, end, `${attempts ? '' : '\n\n### Attempts'}\n- ${escapeText(text)}${details}`);
}

/** What was said of a fix is cleared once another replaces it, and its proof also when the problem returns. */
function outdated(document: Document, problem: Problem, { resolution, status }: Fields): Fields {
  const earlier = problem.field('resolution');
  const proof = { verification: '', 'last-verified': '' };
  const hasFix = earlier || detailsOf(document, problem, 'Resolution');
  if (resolution && hasFix && !isSameText(resolution, earlier)) return { ...proof, 'recheck-when': '' };
  return status === 'open' && problem.status !== 'open' ? proof : {};
}

/** A field that is replaced moves to the attempts with its details, where `recall` can still find it. */
function replaceField(original: Document, id: string, name: string, value: string, day: string): Document {
  const problem = problemWithId(original, id);
  const earlier = problem.field(name.toLowerCase());
  const span = detailsOf(original, problem, name);
  const written = span ? redact(original.text(span.start, span.end)) : '';
  const details = /^\s*\n[ \t]/.test(written) ? written : written.replace(/\n(?=.)/g, '\n  ');
  const document = withField(span ? splice(original, span, '') : original, id, name, value || '—');
  if (!span && (!earlier || ROUTINE[name]?.test(earlier))) return document;
  const quote = earlier ? ` "${redact(earlier)}"` : ':';
  return withAttempt(document, id, `${day}: replaced the ${name.toLowerCase()}${quote}`, details);
}

/** `Tried` grows, and any other field is replaced. */
function update(original: Document, problem: Problem, { attempt, ...fields }: Fields, day: string): Document {
  const tried = [problem.field('tried'), fields.tried, attempt].flatMap((text) => (text ? oneLine(text) : []));
  if (fields.tried || attempt)
    fields.tried = tried.reduce((all, text) => (`; ${all}; `.includes(`; ${text}; `) ? all : `${all}; ${text}`));
  let document = attempt ? withAttempt(original, problem.id, `${day}: ${attempt}`) : original;
  for (const name of PROBLEM_FIELDS) {
    const [value, earlier] = [fields[flagOf(name)], problem.field(name.toLowerCase())];
    const isKept = name === 'Status' && value === problem.status;
    if (value === undefined || isKept || (value && oneLine(value) === earlier)) continue;
    if (name === 'Tried' && value) document = withField(document, problem.id, name, value);
    else if (value || earlier || detailsOf(original, problem, name))
      document = replaceField(document, problem.id, name, value, day);
  }
  return document;
}

export function editProblem(task: Task, change: RecordChange): RecordEdit {
  const day = dayOf(Date.now());
  const given = change.fields;
  if (given.status && !PROBLEM_STATUSES.includes(given.status))
    throw new Misuse(`--status takes one of: ${PROBLEM_STATUSES.join(', ')}`);
  const before = openOrStart(task.notes, 'problems');
  const problem = change.id ? problemWithId(before, change.id) : undefined;
  const fields: Fields = {
    ...(problem && outdated(before, problem, given)),
    ...given,
    ...(given.verification && { 'last-verified': day }),
  };
  const isKnown = (name: string): boolean => !!(fields[name] ?? problem?.field(name));
  const claimsFix = (given.status ?? (given.resolution && problem?.status)) === 'resolved';
  if (claimsFix && !['resolution', 'verification'].every(isKnown))
    throw new Misuse(
      'a resolved problem needs --resolution (what fixed it) and --verification (how you know that this fix works)',
    );
  const [document, id] = problem ? [update(before, problem, fields, day), problem.id] : add(before, fields);
  const status = problemWithId(document, id).status;
  return { id, documents: [document], report: [`${problem ? 'Updated' : 'Added'} ${id} (${status || 'no status'})`] };
}
