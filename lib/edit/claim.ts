import { dayOf } from '../base/dates.ts';
import { Refusal } from '../base/errors.ts';
import { oneLine } from '../base/plain.ts';
import { shellWord } from '../base/shell.ts';
import { reword } from '../markdown/edit.ts';
import { escapeText } from '../markdown/escape.ts';
import { allItems, type Item } from '../markdown/items.ts';
import { todoTitle, withMark } from '../markdown/todos.ts';
import { titleOfTodo } from '../task/focus.ts';
import { pickOne, type Titled } from '../task/matching.ts';
import type { Project } from '../task/place.ts';
import { claimOn, withoutClaim } from '../task/steps.ts';
import { openTodos, pointer, type Task, type Todo } from '../task/task.ts';
import { applyEdit, writerFor } from './edit-task.ts';

interface ClaimRequest {
  /** Words of the todo. Without them: the first that is free, or for a release, the caller's own. */
  query?: string;
  by: string;
  release: boolean;
}

/** An open todo. The restricted ones have lost their text already. */
type Candidate = Todo & Titled;

const holderOf = ({ text }: Pick<Todo, 'text'>): string | undefined => /, by (.+)/.exec(claimOn(text) ?? '')?.[1];

/** What was typed by hand after the holder's name, as in "by amy (waiting for review)". Nothing if `by` does not hold it. */
function remarkAfter(todo: Pick<Todo, 'text'>, by: string): string | undefined {
  const holder = holderOf(todo);
  const rest = holder?.startsWith(by) ? holder.slice(by.length) : undefined;
  return rest !== undefined && /^(?:$| [(—–-]|[;:,.] )/.test(rest) ? rest : undefined;
}

function choose(task: Task, file: string, { query, by, release }: ClaimRequest): Candidate {
  const todos = openTodos(task).flatMap((todo) => {
    const title = todoTitle(titleOfTodo(todo));
    return todo.file === file ? { ...todo, title, shownTitle: title } : [];
  });
  if (query) return pickOne(todos, query, 'open todo');
  const todo = todos.find((each) => (release ? remarkAfter(each, by) !== undefined : each.state === 'open'));
  if (!todo) throw new Refusal(release ? `${by} holds no todo` : 'no open todo is free to claim');
  return todo;
}

function refuseUnlessAllowed(todo: Candidate, { by, release }: ClaimRequest): void {
  const [claim, holder] = [claimOn(todo.text), holderOf(todo)];
  const subject = `"${todo.title}" (${pointer(todo)})`;
  if (release && !claim) throw new Refusal(`${subject} is not claimed`);
  if (release && holder && remarkAfter(todo, by) === undefined)
    throw new Refusal(`${subject} is held by ${holder}. To release it for them, add --by ${shellWord(holder)}`);
  // A second claim under the holder's own name is refused too, since an agent and its subagents share one name.
  if (!release && claim) {
    const since = /started ([^,]+)/.exec(claim)?.[1];
    throw new Refusal(
      `${subject} is already held by ${holder ?? 'someone who left no name'}${since ? `, since ${since}` : ''}`,
    );
  }
  if (!release && todo.state === 'blocked') throw new Refusal(`${subject} is blocked`);
}

/** Takes or releases a todo under the task's lock, so that of two who race for it, the second finds the first's claim. */
export function claimTodo(project: Project, found: Task, asked: ClaimRequest): Candidate {
  const { file, mark } = writerFor(found, 'claims');
  const request = { ...asked, by: oneLine(asked.by) };
  return applyEdit(project, found, (task) => {
    const document = task.notes.openToEdit(file, '');
    const todo = choose(task, file, request);
    refuseUnlessAllowed(todo, request);
    const item = allItems(document).find(({ start }) => document.lineNumber(start) === todo.line) as Item;
    const claim = request.release
      ? undefined
      : ` — OWNED, started ${dayOf(Date.now())}, ${escapeText(`by ${request.by}`)}`;
    const claimed = reword(document, item, (words) => {
      const line = withoutClaim(words) + (claim ?? remarkAfter({ text: words }, request.by) ?? '');
      return todo.state === 'blocked' ? line : withMark(line, request.release ? ' ' : mark);
    });
    // A claim records no work, so the file's time stays that of the last save.
    return { todo, documents: [claimed], report: [], modifiedAt: document.modifiedAt };
  }).todo;
}
