import { join } from 'node:path';
import { dayOf } from '../base/dates.ts';
import { Refusal } from '../base/errors.ts';
import { oneLine } from '../base/plain.ts';
import { shellWord } from '../base/shell.ts';
import { inside } from '../files/boundary.ts';
import type { Document } from '../files/document.ts';
import { withLock } from '../files/lock.ts';
import { replaceFiles } from '../files/replace.ts';
import { splice } from '../markdown/edit.ts';
import { escapeText } from '../markdown/escape.ts';
import { type Item, itemsIn } from '../markdown/items.ts';
import { todoTitle, withMark } from '../markdown/todos.ts';
import { titleOfTodo } from '../task/focus.ts';
import { pickOne } from '../task/matching.ts';
import { claimOn } from '../task/steps.ts';
import { openTodos, pointer, type Task, type Todo } from '../task/task.ts';
import { readAgain, writerFor } from './edit-task.ts';

export interface ClaimRequest {
  /** Words of the todo. Without them: the first that is free, or for a release, the caller's own. */
  query?: string;
  by: string;
  release: boolean;
}

const holderOf = ({ text }: Todo): string | undefined => /, by (.+)/.exec(claimOn(text) ?? '')?.[1];

function choose(todos: Todo[], { query, by, release }: ClaimRequest): Todo {
  if (query) return pickOne(todos, (todo) => todoTitle(titleOfTodo(todo)), query, 'open todo');
  const todo = todos.find((each) => (release ? holderOf(each) === by : each.state === 'open'));
  if (!todo) throw new Refusal(release ? `${by} holds no todo` : 'no open todo is free to claim');
  return todo;
}

function refuseUnlessAllowed(todo: Todo, { by, release }: ClaimRequest): void {
  const [claim, holder] = [claimOn(todo.text), holderOf(todo)];
  const subject = `"${todoTitle(titleOfTodo(todo))}" (${pointer(todo)})`;
  if (release && !claim) throw new Refusal(`${subject} is not claimed`);
  if (release && holder && holder !== by)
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

function itemOf(document: Document, todo: Todo): Item {
  return itemsIn(document, document).find(({ start }) => document.lineNumber(start) === todo.line) as Item;
}

/** Takes or releases a todo under the task's lock, so that of two who race for it, the second finds the first's claim. */
export function claimTodo(found: Task, asked: ClaimRequest): Todo {
  const { file, mark } = writerFor(found, 'claims');
  const request = { ...asked, by: oneLine(asked.by) };
  return withLock(inside(found.root, found.folder), () => {
    const task = readAgain(found);
    const document = task.notes.openToEdit(file, '');
    const todo = choose(
      openTodos(task).filter((each) => each.file === file),
      request,
    );
    refuseUnlessAllowed(todo, request);
    const item = itemOf(document, todo);
    const claim = request.release ? '' : ` — OWNED, started ${dayOf(Date.now())}, ${escapeText(`by ${request.by}`)}`;
    const written = document.text(item.start, item.end).trimEnd();
    const comment = written.endsWith('-->')
      ? written.slice(written.slice(0, written.lastIndexOf('<!--')).trimEnd().length)
      : '';
    const words = written.slice(0, written.length - comment.length);
    const line = words.slice(0, words.length - (claimOn(words)?.length ?? 0)) + claim + comment;
    const marked = todo.state === 'blocked' ? line : withMark(line, request.release ? ' ' : mark);
    // A claim records no work, so the file's time stays that of the last save.
    const path = inside(task.root, join(task.folder, file));
    replaceFiles([{ path, content: splice(document, item, marked).bytes, modifiedAt: document.modifiedAt }]);
    return todo;
  });
}
