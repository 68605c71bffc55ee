import { expect, test } from 'vitest';
import { started } from './in-process.ts';
import { append, MAIN } from './support.ts';

test.each([
  'Label HR tables with Sensitivity: restricted',
  'Sensitivity: restricted rows must not be exported',
  'Tables marked `sensitivity: confidential` are not copied',
  'In the warehouse and the lake alike, all Sensitivity: restricted payroll rows must be masked',
  "Sort with Intl.Collator('de', { sensitivity: 'base' })",
  "Pass { numeric: true, sensitivity: mode } and set options.sensitivity = 'accent'",
  'Call detect(image, sensitivity=level)',
  'Tune the motion sensor (sensitivity level: medium)',
  'Fix search (case-sensitivity: off)',
  'Tag HR tables with Sensitivity level: restricted',
])('%j only speaks of the label, and is shown', async (text) => {
  const box = started();
  box.save('--rule', text, '--finding', text);
  const { decisions, findings } = box.task().details();
  for (const { facts } of [decisions, findings]) expect(facts).toMatchObject([{ text }]);
  expect(await box.digest()).toContain(text);
});

test.each([
  'Buy ACME sensitivity: restricted',
  'Buy ACME (sensitivity: restricted) is the plan',
  'Buy ACME (sensitivity: restricted data must stay here)',
  'Buy ACME, sensitivity: restricted names are in it',
  'Buy ACME\n  - Sensitivity: restricted because it is personal',
  'Buy ACME\n  - Sensitivity: restricted customer data',
  'Buy ACME\n  - _Sensitivity_: restricted',
  'Buy ACME\n  - Sensitivity level: restricted',
  'Buy ACME\n  - __Sensitivity label:__ "confidential"',
  'Buy ACME (sensitivity=nda)',
  'Buy ACME (sensitivity: "legal")',
  'Buy ACME (sensitivity: **机密**)',
  'Buy ACME (sensitivity: board only)',
  'Buy { what: ACME, sensitivity: high }',
  'Tag ACME with Sensitivity: restricted (sensitivity: restricted)',
])('%j carries the label, and is withheld', async (text) => {
  const box = started();
  append(box, `${MAIN}/findings.md`, `\n- ${text}\n- KEPT\n`);
  expect(await box.digest()).toContain('KEPT');
  expect((await box.digest()) + box.recall('ACME')).not.toContain('ACME');
});
