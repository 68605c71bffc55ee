import { describe, expect, test } from 'vitest';
import { read, texts } from './read.ts';

const STEP = 'Drop the old tables';
const PHASE = `### Phase 2: Clean up\n- [ ] ${STEP}\n- **Status:** in_progress\n`;

const planOf = (text: string): ReturnType<typeof read> => read('planning-with-files', { 'task_plan.md': text });
const withTop = (line: string): ReturnType<typeof read> => planOf(`# Plan\n${line}\n\n## Goal\nG\n${PHASE}`);
const withCurrent = (line: string): ReturnType<typeof read> =>
  planOf(`# Plan\n## Goal\nG\n## Current Phase\n${line}\n${PHASE}`);
const withBlocker = (line: string): ReturnType<typeof read> => planOf(`## Goal\nG\n${PHASE}## Blockers\n- ${line}\n`);

const ACTIVE = { status: 'active', next: { text: STEP } };

describe('a plan that is called off', () => {
  test.each([
    'Plan cancelled',
    'Task cancelled by the user',
    'This plan was cancelled.',
    'The project has been called off',
    'Task stopped because legal said no',
    'Project paused in May, resumed in June, cancelled in December',
    '2026-04-19: Not going ahead with this.',
    "We're dropping this plan for now",
    'The team decided against this, see the minutes',
    '项目已取消，代码已恢复',
    'Project paused, not to be resumed',
    '项目已取消',
    '任務已取消',
    '專案已終止',
    'Tarea cancelada',
    'El proyecto fue cancelado por el cliente',
    'Projekt abgebrochen',
    'Das Projekt wurde eingestellt.',
    'تم إلغاء المشروع',
    'المشروع ملغى',
    'أُلغيت الخطة',
  ])('%s gives no next action', (line) => {
    for (const plan of [withCurrent(line), withCurrent(`Phase 2\n\n${line}`), withTop(`> **${line}**`)]) {
      expect(plan.next).toBeUndefined();
      expect(plan.status).toMatch(/unknown|cancelled/);
    }
  });

  test.each([
    'Not doing this by hand',
    'Dropping this column needs a backup',
    'Ann dropped this',
    'We are not dropping this',
    'PDF export: not doing this for now',
    'We considered streaming. We decided against this because of the cost',
  ])('"%s" calls nothing off', (line) => {
    expect(withTop(`> **${line}**`)).toMatchObject(ACTIVE);
  });

  test.each(['Migration abandoned', 'Phase 2 (cancelled)', 'Phase 2 cancelled', 'Nixed'])(
    'the current phase "%s" is quoted as a doubt',
    (line) => {
      expect(withCurrent(line)).toMatchObject({ status: 'unknown', next: undefined });
      expect(texts(withCurrent(line).warnings).join()).toContain(line);
    },
  );

  test.each([
    ['**Estado del proyecto:** cancelado', 'cancelled'],
    ['**Estado general:** En pausa', 'paused'],
    ['**Gesamtstatus:** abgebrochen', 'cancelled'],
    ['**حالة المشروع:** ملغى', 'cancelled'],
    ['**專案狀態：** 已取消', 'cancelled'],
    ['**Migrationsstatus:** abgebrochen', 'unknown'],
    ['**Decision:** cancelled', 'unknown'],
    ['Status: blocked\n\nPlan cancelled', 'unknown'],
    ['Status: paused\n\nProject paused until May', 'paused'],
  ])('%s makes it %s', (line, status) => expect(withTop(line).status).toBe(status));
});

describe('an active plan that only holds such words', () => {
  test.each([
    'Cancelled orders page',
    'Paused subscriptions',
    'Blocked users page',
    'Handle orders that were cancelled',
    'Página de pedidos cancelados',
    'Listar los pedidos cancelados',
    'Stornierte Bestellungen anzeigen',
    '已取消订单页面的开发',
    'Debugging',
    'QA',
    'Backend',
    'Seed',
    '编码',
  ])('quotes the current phase "%s"', (line) => {
    expect(withCurrent(line)).toMatchObject(ACTIVE);
    expect(texts(withCurrent(line).notes)).toContain(`Current phase: ${line}`);
  });

  test.each(['Clean up', 'Cleanup', 'Phase 2 (Phase 1 skipped)', 'Phase 2: Cancelled orders'])(
    'goes on from the current phase "%s"',
    (line) => expect(withCurrent(line)).toMatchObject(ACTIVE),
  );

  test.each([
    'Payment status: blocked',
    'Old approach: abandoned',
    'Previous status: cancelled',
    'Test result: skipped',
    'Work paused for the day',
    'Cancelled orders page',
    'Project emails paused',
    'Task cancelled events are lost',
    'Task 3 skipped',
    'Task killed by OOM',
    'Work paused on Friday, resumed today',
    'The project was paused in May and resumed in June',
    'Mostrar el pedido cancelado',
    '订单已取消时发送邮件',
    'تم إلغاء الطلب',
  ])('quotes "%s" at the top', (line) => {
    expect(withTop(line)).toMatchObject(ACTIVE);
    expect(texts(withTop(line).notes)).toContain(`At the top: ${line}`);
  });
});

describe('steps', () => {
  const nextAfter = (remark: string): string | undefined =>
    planOf(`## Goal\nG\n### Phase 1: A\n- [x] a\n- [ ] first (${remark})\n- [ ] second\n`).next?.text;

  test.each([
    'ya no es necesario',
    'pospuesto',
    'nicht mehr nötig',
    'gestrichen',
    '不做',
    '跳過',
    'لم يعد مطلوباً',
    'اختياري',
  ])('"%s" waives one', (remark) => expect(nextAfter(remark)).toBe('second'));

  test.each([
    'pedidos cancelados',
    'si el pago fue rechazado',
    'abgebrochene Uploads',
    '不做校验',
    'إذا كان الطلب ملغى',
  ])('"%s" does not', (remark) => expect(nextAfter(remark)).toBe(`first (${remark})`));

  test.each(['❌ 不做', '❌ out of scope', '❌ entfällt'])('a row marked %s is not next', (status) => {
    const rows = `| 1 | a | ✅ |\n| 2 | b | ${status} |\n| 3 | c | ⏳ |\n`;
    expect(planOf(`## Goal\nG\n## 阶段\n| 阶段 | 内容 | 状态 |\n|---|---|---|\n${rows}`).next?.text).toBe('3. c');
  });

  test.each([
    ['做完了', 'b'],
    ['已完成所有接口的设计', 'a'],
    ['做完了建表', 'a'],
  ])('after a phase whose status is %s, the next is %s', (status, next) => {
    const phases = `### 阶段 1\n- [ ] a\n- **状态：** ${status}\n### 阶段 2\n- [ ] b\n`;
    expect(planOf(`## 目标\nG\n## 当前阶段\n阶段 1\n${phases}`).next?.text).toBe(next);
  });

  test('Arabic phases are known by their ordinals', () => {
    const phases =
      '### المرحلة الأولى: أ\n- [ ] a\n- **الحالة:** تم الانتهاء\n### المرحلة الثانية: ب\n- [ ] b\n- **الحالة:** جارية\n';
    expect(planOf(`## الهدف\nG\n## المرحلة الحالية\nالمرحلة ٢\n${phases}`).next?.text).toBe('b');
  });
});

describe('blockers', () => {
  test.each([
    'Sin bloqueos',
    'No hay bloqueos por ahora.',
    'Ninguno',
    'Derzeit keine',
    'Keine bekannt',
    'لا يوجد',
    'لا توجد عوائق حالياً',
    '目前沒有',
    'No bloqueante: el logo',
    'Zugang fehlte, behoben',
  ])('"%s" is none', (line) => expect(withBlocker(line).blockers).toEqual([]));

  test.each([
    'Sin acceso al servidor',
    'No hay credenciales',
    'Ninguna respuesta del proveedor',
    'No resuelto: el certificado',
    'Keine Zugangsdaten',
    'Zugang wird geklärt',
    'Noch nicht behoben: Zertifikat',
    'Not fixed: the certificate',
    'لا يوجد وصول إلى الخادم',
    '沒有權限',
  ])('"%s" is one', (line) => expect(texts(withBlocker(line).blockers)).toEqual([line]));
});
