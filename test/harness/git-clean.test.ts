import { expect, test } from 'vitest';
import { startAgent } from './support/agent.ts';
import { COMMAND, digestIn, nextRequest, occurrences, scene } from './support/scene.ts';

const NOTICE = 'carryover: The notes in .task-state/main were deleted';

// Codex's sandbox keeps every command out of the home folder, so only the hooks can make the spare copy.
test('notes that Codex began and edited by hand outlive git clean, and the next session is told once', async () => {
  const box = scene({ fixture: '' });
  const agent = await startAgent('codex', box);
  await agent.prompt('Start a task.', {
    tools: [
      { shell: `${COMMAND} init --goal "Ship the kiosk" --next "Wire the till"` },
      { shell: 'sed -i s/till/printer/ .task-state/main/task_state.md' },
      { shell: 'git clean -fdx' },
    ],
  });
  expect(box.exists('.task-state')).toBe(false);
  expect(box.ok('restore')).toContain('reopen --deleted');
  await agent.clear();
  expect(occurrences(await nextRequest('codex', agent), NOTICE)).toBe(1);
  await agent.clear();
  expect(await nextRequest('codex', agent)).not.toContain(NOTICE);

  await agent.prompt('Bring them back.', { tools: [{ shell: `${COMMAND} reopen --deleted` }] });
  await agent.clear();
  expect(digestIn(await nextRequest('codex', agent))).toContain('Next action: Wire the printer');
  expect(agent.hookFailures).toEqual([]);
});

test('notes that a stash took are not called deleted', async () => {
  const box = scene({ fixture: '' });
  box.ok('init', '--goal', 'Ship the kiosk');
  box.git('stash', '--all');
  const request = await nextRequest('claude', await startAgent('claude', box));
  expect(occurrences(request, 'are not here now, but git has them in a stash or another commit')).toBe(1);
  expect(request).not.toContain(NOTICE);
});
