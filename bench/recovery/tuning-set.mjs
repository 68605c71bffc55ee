// The sentences of the set that the digest is tuned on. `@` stands for a subject.
import { lines } from './sentences.mjs';

const English = {
  subjects: lines(`the booking form
    the nightly fare import
    the seat map
    the refund worker
    the timetable cache
    the boarding pass PDF
    the vehicle deck planner
    the operator dashboard
    the waiting list
    the SMS sender`),
  goals: lines(`Move @ to the new sailing schema with no downtime
    Let passengers change a crossing themselves up to two hours before departure, starting with @, and charge or refund the difference in fare
    Make @ correct across the clock change in October
    Split @ out of the monolith so that it can be deployed alone, keeps its p95 under 300 ms at the summer peak, and can be rolled back in one step by whoever is on call`),
  actions: lines(`Add a regression test for @
    Remove the legacy flag from @
    Make @ reject a sailing that has already left
    Replace the hand-written SQL in @ with \`sailings.findOpen()\`
    Log the request id in @
    Backfill \`port_code\` for @ in batches of 2,000 rows, and stop if replica lag passes five seconds
    Translate the error messages of @ into Gaelic
    Profile @ against last August's traffic and write down the three slowest queries
    Update the runbook for @
    Handle a cancelled return leg in @, where the outbound leg has been used and only half the fare is due back`),
  blockers: lines(`Staging has no fare data, so @ cannot be checked there
    Finance has not approved the rounding change in @
    The payment provider's sandbox answers 503 for about one call in three, which makes every end-to-end run of @ fail at random
    We need read access to the harbour feed before @ can be finished`),
  decisions: lines(`Keep @ on Postgres
    Store every time in @ as UTC with the port's zone beside it
    Never call the payment provider from @ inside a database transaction
    Ship @ behind a flag, one route at a time
    Retry @ three times with jitter, then park the job for a person to look at
    No new dependencies in @
    Version the responses of @ by header and keep v1 alive until the kiosks have been replaced next spring`),
  reasons: lines(`It is what the on-call team already knows.
    The alternative doubled the time of a deploy when we tried it on a branch.
    Two incidents last summer came from doing it the other way, and both took most of a night to clean up.
    Support asked for it.`),
  resources: lines(`Dashboard for @|https://metrics.example.test/d/ferry-#
    Design note on @|docs/design/#-sailings.md
    Sample data for @|test/data/crossings-#.json
    Ticket for @|https://tracker.example.test/browse/FERRY-#`),
  requests: lines(`Please finish @ first
    Before you go on, check why @ shows yesterday's sailings after midnight. I saw it twice on the Oban route.
    Leave the styling alone for now. I want @ working for foot passengers by Friday, with tests, and tell me if that means dropping anything that we agreed on earlier in the week.`),
  events: lines(`Read through @ and listed its callers
    The tests of @ pass again after the fixture was regenerated
    Found that @ keeps a connection open for each request, which explains the pool warnings in the morning peak
    Tried caching inside @, measured no gain, and reverted it
    Reviewed @ with the port team`),
  caveatTitles: lines(`Watch out
    Before you merge
    About staging`),
  caveats: lines(`Running @ locally sends real text messages unless DRY=1 is set.
    The tests of @ pass only in the Europe/London time zone.
    Morag owns @ and wants to see any change to it first.`),
  details: lines(`Start from the copy in @, which already does half of this
    Only after the release of @`),
  tails: lines(`, including the Sunday timetable
    , for both freight and foot passengers
    , as agreed at the planning meeting
    , without changing the public API that the travel agents' systems rely on`),
  stop: '.',
};

const Chinese = {
  subjects: lines(`入库扫码页面
    库存对账任务
    拣货路径服务
    退货审核流程
    冷链温度告警
    运单打印模块
    供应商门户
    批次效期报表
    月台预约接口
    盘点小程序`),
  goals: lines(`把@迁移到新的仓库编码体系，期间不停机
    让@支持多仓调拨，调拨途中的库存要单独记账，并且财务月结时两边的数字必须一致
    修复@在大促期间超时的问题
    重写@，使其可以独立部署，高峰期 p95 低于 300 毫秒，出现故障时值班同事能够一步回滚，同时保留旧版手持终端的兼容性`),
  actions: lines(`给@补一个回归测试
    删除@里的旧开关
    让@拒绝已经过期的批次
    把@中手写的 SQL 换成 \`stock.findAvailable()\`
    在@的日志里加上请求编号
    分批回填@的 \`warehouse_code\` 字段，每批两千行，从库延迟超过五秒就暂停
    整理@的错误提示
    用去年十一月的流量压测@，记下最慢的三条查询
    更新@的值班手册
    处理@中部分签收的情况：已签收的数量照常入账，其余数量退回在途库存`),
  blockers: lines(`测试环境没有批次数据，@无法验证
    财务还没有确认@的取整规则
    承运商的沙箱大约每三次调用就返回一次 503，导致@的端到端测试随机失败
    拿到华南仓的只读账号之前，@没法继续`),
  decisions: lines(`@继续使用 MySQL
    @里的数量一律按最小包装单位存整数
    @不得在数据库事务中调用承运商接口
    @按仓库逐个灰度上线
    @失败后最多重试三次，之后转入人工处理队列
    @不引入新的依赖
    @通过请求头区分版本，旧版接口保留到明年春天手持终端全部更换为止`),
  reasons: lines(`值班同事对这套做法最熟悉。
    另一种方案在分支上试过，发布时间翻了一倍。
    去年的两次事故都是因为反着做，每次都清理了大半夜才恢复。
    这是客服提出的要求。`),
  resources: lines(`@的监控面板|https://metrics.example.test/d/wms-#
    @的设计说明|docs/design/#-stock.md
    @的样例数据|test/data/batches-#.json
    @的工单|https://tracker.example.test/browse/WMS-#`),
  requests: lines(`请先把@做完
    继续之前先查一下@为什么过了零点还显示昨天的数据，我在苏州仓遇到过两次。
    样式先不要动。周五之前我要看到@在整箱场景下跑通，并且带上测试；如果因此要放弃本周早些时候说好的内容，请提前告诉我。`),
  events: lines(`通读了@并列出调用方
    重新生成测试数据后，@的测试恢复通过
    发现@每个请求都占着一条连接不放，早高峰的连接池告警就是这个原因
    在@里试了缓存，没有收益，已经撤回
    和仓库同事一起评审了@`),
  caveatTitles: lines(`当心
    合并之前
    关于预发环境`),
  caveats: lines(`本地运行@会真的扣库存，先设置 DRY=1。
    @的测试只在东八区能通过。
    @归小周管，改之前先跟他说。`),
  details: lines(`先参考@里的写法，已经做了一半
    等@上线之后再做`),
  tails: lines(`，包括保税仓
    ，整箱和拆零都要覆盖
    ，按排期会上的约定执行
    ，不能改动外部货主系统依赖的公开接口`),
  stop: '。',
};

export const tuningSet = { name: 'tuning', seed: 1, languages: { English, Chinese } };
