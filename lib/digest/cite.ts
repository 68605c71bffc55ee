import { safeLine } from '../secrets/redact.ts';
import { pointer, type Source } from '../task/task.ts';

/** A file's name is text from disk too. */
export const safeSource = ({ file, line }: Source): Source => ({
  file: file.length > 16 || /[^\w./-]/.test(file) ? safeLine(file).slice(-70).toWellFormed() : file,
  line,
});

/** `namedFile` is one that the digest has named already, so that a line number is enough. */
export const cite = (source: Source | undefined, namedFile?: string): string =>
  source ? ` (${source.file === namedFile ? `line ${source.line}` : pointer(source)})` : '';
