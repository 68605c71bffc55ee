import { dayOf } from '../base/dates.ts';
import { Refusal } from '../base/errors.ts';
import { oneLine } from '../base/plain.ts';
import { shellWord } from '../base/shell.ts';
import { holderOf, isHeldBy, withClaimEnded } from '../formats/claims.ts';
import { reword } from '../markdown/edit.ts';
import { escapeText } from '../markdown/escape.ts';
import { allItems, type Item } from '../markdown/items.ts';
import { todoTitle, withMark } from '../markdown/todos.ts';
import { titleOfTodo } from '../task/focus.ts';
import { pickOne, type Titled } from '../task/matching.ts';
import type { Project } from '../task/place.ts';
import { claimOn } from '../task/steps.ts';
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

function choose(task: Task, file: string, { query, by, release }: ClaimRequest): Candidate {
  const todos = openTodos(task).flatMap((todo) => {
    const title = todoTitle(titleOfTodo(todo));
    return todo.file === file ? { ...todo, title, shownTitle: title } : [];
  });
  if (query) return pickOne(todos, query, 'open todo');
  const todo = todos.find((each) => (release ? isHeldBy(each.text, by) : each.state === 'open'));
  if (!todo) throw new Refusal(release ? `${by} holds no todo` : 'no open todo is free to claim');
  return todo;
}

function refuseUnlessAllowed(todo: Candidate, { by, release }: ClaimRequest): void {
  const [claim, holder] = [claimOn(todo.text), holderOf(todo.text)];
  const subject = `"${todo.title}" (${pointer(todo)})`;
  if (release && !claim) throw new Refusal(`${subject} is not claimed`);
  if (release && holder && !isHeldBy(todo.text, by))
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
    const claim = ` — OWNED, started ${dayOf(Date.now())}, ${escapeText(`by ${request.by}`)}`;
    const freed = (words: string): string => (todo.state === 'blocked' ? words : withMark(words, ' '));
    const claimed = request.release
      ? withClaimEnded(document, item, freed, request.by)
      : reword(document, item, (words) => withMark(words + claim, mark));
    // A claim records no work, so the file's time stays that of the last save.
    return { todo, documents: [claimed], report: [], modifiedAt: document.modifiedAt };
  }).todo;
}
