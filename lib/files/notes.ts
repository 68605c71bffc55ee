import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, errorMessage, Refusal } from '../base/errors.ts';
import { CONFLICT, CONFLICT_FIX, conflictLine } from './conflicts.ts';
import { Document } from './document.ts';
import { pathWithin, readRegularFile } from './read.ts';

const MAX_TASK_BYTES = 48 * 1024 * 1024;
const CAUSES: Record<string, string> = {
  ELOOP: 'is a loop of links',
  ENOENT: 'is a link to nothing',
  EACCES: 'may not be read by this user',
  ENXIO: 'is not a regular file',
};

/** The files of one task. Each is read once, and never through a link that leaves the project. Made by `notesIn`. */
export class Notes {
  /** Why each file that exists could not be read. */
  readonly unreadable: Map<string, string>;
  private readonly documents = new Map<string, Document | undefined>();
  private bytesRead = 0;

  constructor(
    private readonly root: string,
    readonly folder: string,
    private readonly mergeSidesOf?: (path: string) => string[] | undefined,
    private readonly view?: { of: Notes; show(document: Document): Document },
  ) {
    this.unreadable = view?.of.unreadable ?? new Map();
  }

  /** The same files, each passed through `show` when it is opened. */
  shownAs(show: (document: Document) => Document): Notes {
    return new Notes(this.root, this.folder, undefined, { of: this, show });
  }

  open(file: string): Document | undefined {
    if (!this.documents.has(file)) this.documents.set(file, this.load(file));
    return this.documents.get(file);
  }

  /** For a reader to which a missing or unreadable file says as much as an empty one. */
  openOrEmpty(file: string): Document {
    return this.open(file) ?? new Document(file, Buffer.alloc(0));
  }

  /** The file, if it has been read already. */
  opened(file: string): Document | undefined {
    return this.documents.get(file);
  }

  /** The first conflict that a merge has left in each of the files read so far. Reads nothing. */
  conflicts(files: Iterable<string> = this.documents.keys()): { file: string; line: number }[] {
    return [...files].flatMap((file) => {
      const document = this.opened(file);
      const line = document && conflictLine(document);
      return line ? [{ file, line }] : [];
    });
  }

  refuseConflicts(files?: Iterable<string>): void {
    for (const { file, line } of this.conflicts(files))
      throw new Refusal(`${join(this.folder, file)}:${line} ${CONFLICT}. ${CONFLICT_FIX}. Nothing was written.`);
  }

  /** Changes whenever a file that has been opened does, in whatever order they were opened. */
  versions(): string {
    const versionOf = (document?: Document) => document && `${document.end}@${Math.floor(document.modifiedAt)}`;
    return Array.from(this.documents.values(), versionOf).sort().join();
  }

  /** For a writer: a missing file starts from `initial`, and an unreadable or conflicted one is never written over. */
  openToEdit(file: string, initial: string): Document {
    const document = this.open(file);
    const cause = this.unreadable.get(file);
    if (cause) throw new Refusal(`${join(this.folder, file)} ${cause}. Nothing was written.`);
    this.refuseConflicts([file]);
    return document ?? new Document(file, Buffer.from(initial));
  }

  private load(file: string): Document | undefined {
    if (this.view) {
      const document = this.view.of.open(file);
      return document && this.view.show(document);
    }
    const path = join(this.folder, file);
    try {
      // `existsSync` is the cheaper, but takes a broken link for no file.
      if (!existsSync(path) && !lstatSync(path, { throwIfNoEntry: false })) return undefined;
      const target = realpathSync.native(path);
      if (target !== path) {
        if (pathWithin(this.root, target) === undefined) throw new Refusal('is a link out of the project');
        // Inside the project there are still files such as .env that a cloned link must not reach.
        if (!/\.(md|ya?ml)$/i.test(target)) throw new Refusal('is a link to something other than notes');
      }
      if (this.bytesRead > MAX_TASK_BYTES) throw new Refusal('is past the limit of 48 MB for one task');
      const { bytes, modifiedAt } = readRegularFile(target);
      this.bytesRead += bytes.length;
      if (bytes.subarray(0, 64).includes(0)) throw new Refusal('is not UTF-8 text (UTF-16, perhaps)');
      const document = new Document(file, bytes, modifiedAt);
      document.mergeSides = () => this.mergeSidesOf?.(target);
      return document;
    } catch (error) {
      this.unreadable.set(file, CAUSES[errorCode(error) ?? ''] ?? errorMessage(error));
      return undefined;
    }
  }
}
