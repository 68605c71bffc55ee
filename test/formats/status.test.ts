import { describe, expect, it } from 'vitest';
import {
  phaseStatusOf,
  recordStatusOf,
  statedStatus,
  stateOfCheckbox,
  taskStatusOf,
  todoStateOf,
  withStatus,
} from '../../lib/task/status.ts';

const misread = (read, table) =>
  Object.entries(table).flatMap(([expected, texts]) =>
    texts.split('|').flatMap((text) => (String(read(text)) === expected ? [] : [`${text}: ${read(text)}`])),
  );

describe('status words', () => {
  it('reads a task’s status as people write it', () => {
    const table = {
      completed:
        'done|Done.|**COMPLETE**|_completed_|`complete`|✅|✅ Complete|[x] completed|Completed on Friday|completed 2026-03-01|Completed: 2026-03-01|done — merged|All 5 phases complete|100% complete|已完成|全部完成 ✅|Abgeschlossen|completado|مكتمل|完了|~~active~~ → done',
      active:
        'active — waiting for review|In-Progress|in_progress|🚧|pending (phase 1 complete)|not done|Not yet started|incomplete|almost done|80% complete|complete except for the docs|Done: parser, lexer|未完成|未开始|进行中|部分完成|nicht abgeschlossen|en progreso|✅ pending|[ ]',
      paused: 'On hold|⏸️ paused until May|已暂停',
      blocked: 'BLOCKED by the audit|阻塞中',
      cancelled: 'Cancelled. Keep the old store|❌ abandoned|**Superseded** by plan B|won’t do|已取消|verworfen',
      undefined:
        '|Phase 1 complete|Completed phase 1|已完成第一阶段|完成度 80%|✅ Approved|Dropped the tables|not blocked|not cancelled|activewear|newsletter|~~done~~',
    };
    expect(misread(taskStatusOf, table)).toEqual([]);
  });

  it('gives a phase, a todo and a record their own names for it', () => {
    expect(['done', 'wip', 'skipped', '✅ on the device'].map(phaseStatusOf)).toEqual([
      'complete',
      'in_progress',
      'dropped',
      'complete',
    ]);
    expect(['Completed', 'cancelled', 'todo'].map(todoStateOf)).toEqual(['done', 'dropped', 'open']);
    const records = { resolved: 'Resolved|fixed in 2.1', open: 'open|not fixed|unresolved', stale: 'stale' };
    expect(misread(recordStatusOf, { ...records, superseded: 'superseded by P4' })).toEqual([]);
  });

  it('reads checkboxes, and takes no other bracket for one', () => {
    const table = { open: '| |pending', done: 'x|X|✔️|done', doing: '~|→|->|in progress', dropped: '-|cancelled' };
    expect(misread(stateOfCheckbox, { ...table, blocked: '!', undefined: 'docs|P1|open source|1' })).toEqual([]);
  });

  it('keeps the remark, in reading and in editing', () => {
    expect(statedStatus('**in_progress** (needs a check)').remark).toBe('needs a check');
    expect(statedStatus('进行中，等待评审').remark).toBe('等待评审');
    expect(withStatus('active — waiting for review', 'completed')).toBe('completed — waiting for review');
    expect(withStatus('✅ **Done** (by Ada)', 'active')).toBe('**active** (by Ada)');
    expect(withStatus('进行中', 'paused')).toBe('paused');
    expect(withStatus('see below', 'active')).toBeUndefined();
  });
});
