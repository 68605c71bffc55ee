import { dayOf } from '../../../base/dates.ts';
import type { Document } from '../../../files/document.ts';
import type { Notes } from '../../../files/notes.ts';
import type { Occasion } from '../../writer-contract.ts';
import { FILES } from '../layout.ts';
import { openOrStart, type Template } from './templates.ts';

type Name = keyof typeof FILES;

/** A task's files as a save has changed them so far. Nothing reaches the disk until all of it has succeeded. */
export class PendingFiles {
  readonly report: string[] = [];
  readonly time: number;
  readonly day: string;
  readonly author: string;
  private readonly changed = new Map<Name, Document>();

  constructor(
    private readonly notes: Notes,
    { point, now = point.time, author }: Occasion,
  ) {
    this.time = now;
    this.day = dayOf(now);
    this.author = author;
  }

  /** Nothing for a file that neither exists nor has been started. */
  ifAny(name: Name): Document | undefined {
    return this.changed.get(name) ?? this.notes.open(FILES[name]);
  }

  /** For reading only: it does not refuse a file that may not be written. */
  peek(name: Name): Document {
    return this.changed.get(name) ?? this.notes.openOrEmpty(FILES[name]);
  }

  /** A missing file starts from its template. */
  open(name: Template): Document {
    return this.changed.get(name) ?? openOrStart(this.notes, name);
  }

  set(name: Name, document: Document): void {
    // Refuses an unreadable or conflicted file, in case the edit started from `peek`.
    if (!this.changed.has(name)) this.notes.openToEdit(FILES[name], '');
    this.changed.set(name, document);
  }

  /** The one way to write over a conflicted file. */
  setSettled(name: Name, document: Document): void {
    this.changed.set(name, document);
    this.report.push(`Settled the merge conflict in ${FILES[name]}, which was only in lines that a save writes`);
  }

  change(name: Template, edit: (document: Document) => Document): void {
    this.set(name, edit(this.open(name)));
  }

  /**
   * In the order to write them, for the sake of a kill between two. The logs come first, since they keep what the other
   * files lose. The snapshot is last, so that its checkpoint never claims a save that was not made.
   */
  get documents(): Document[] {
    const last: string[] = [FILES.plan, FILES.state, FILES.snapshot];
    return [...this.changed.values()].sort((a, b) => last.indexOf(a.file) - last.indexOf(b.file));
  }
}
