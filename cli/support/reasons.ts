import { Misuse } from '../../lib/base/errors.ts';
import type { Explained } from '../../lib/formats/writer-contract.ts';
import type { Arguments } from './command.ts';
import { refuseCredential } from './parse.ts';

const DECIDING = ['decision', 'rule'];
const EXPLAINABLE = [...DECIDING, 'goal', 'drop', 'supersede'];
const MISPLACED = 'give one --reason after each --decision, --rule, --goal, --drop or --supersede that needs one';

type Subject = Explained & { flag: string };

/**
 * The flags that a reason can explain. It belongs to the one that it follows, and several in a row to as many before
 * them. With a reason for each, they pair up in order wherever they stand.
 */
export function withReasons(args: Arguments): Subject[] {
  const all = args.inOrder().filter(({ flag }) => flag === 'reason' || EXPLAINABLE.includes(flag));
  // To supersede one decision by another is one change, whose reason goes with the new one.
  const isOneChange =
    args.has('supersede') &&
    DECIDING.some((flag) => args.has(flag)) &&
    args.all('reason').length < 2 &&
    !args.has('drop') &&
    !args.has('goal');
  const given = all.filter(({ flag }) => !isOneChange || flag !== 'supersede');
  const hasOneEach = given.length === 2 * args.all('reason').length;
  const subjects: Subject[] = isOneChange ? args.all('supersede').map((text) => ({ flag: 'supersede', text })) : [];
  const reasons: string[] = [];
  for (const [at, { flag, text = '' }] of given.entries()) {
    if (flag === 'reason') reasons.push(text);
    else subjects.push({ flag, text });
    if (hasOneEach ? given[at + 1] : given[at + 1]?.flag === 'reason') continue;
    for (const [index, reason] of reasons.entries()) {
      const subject = subjects.at(index - reasons.length);
      if (!subject || subject.reason) throw new Misuse(MISPLACED);
      refuseCredential('--reason', [`${subject.text}; Reason: ${reason}`]);
      subject.reason = reason;
    }
    reasons.length = 0;
  }
  // In `--decision A --decision B --reason C`, the reason may be meant for either or both.
  const isUnclear = subjects.some(({ flag, reason }, at) => {
    const previous = subjects[at - 1];
    return reason && DECIDING.includes(flag) && previous?.flag === flag && !previous.reason;
  });
  if (isUnclear) throw new Misuse(MISPLACED);
  // Todos that are dropped together share the reason.
  for (const [at, subject] of [...subjects.entries()].reverse())
    if (subject.flag === 'drop' && subjects[at + 1]?.flag === 'drop') subject.reason ??= subjects[at + 1]?.reason;
  return subjects;
}
