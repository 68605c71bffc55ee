import { safeLine } from '../secrets/redact.ts';
import { pointer, type Source } from '../task/task.ts';

/** A file's name could hold a secret or an escape, unless it is short and plain. */
export const safeSource = ({ file, line }: Source): Source => ({
  file: file.length > 16 || /[^\w./-]/.test(file) ? safeLine(file).slice(-70).toWellFormed() : file,
  line,
});

/** ` (file:line)`, or ` (line N)` in `namedFile`, which the digest names at its top. */
export const cite = (source: Source | undefined, namedFile?: string): string =>
  source ? ` (${source.file === namedFile ? `line ${source.line}` : pointer(source)})` : '';
