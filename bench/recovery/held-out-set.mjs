// The sentences of the set that is only reported. Tuning the digest on its misses would make its figures worthless.
import { lines } from './sentences.mjs';

const English = {
  subjects: lines(`the sample tracker
    the barcode reader daemon
    the freezer inventory
    the results portal
    the plate layout editor
    the HL7 exporter
    the consent register
    the courier manifest
    the calibration scheduler
    the audit trail viewer`),
  goals: lines(`Get @ through the accreditation audit in May
    Stop @ from losing updates when two technicians edit the same specimen at once, and repair the records that were already damaged
    Port @ from Python 2 to a supported runtime
    Give the satellite clinics offline use of @: they must be able to work for a full day without a connection, sync in under a minute afterwards, and see every conflict instead of having it resolved silently`),
  actions: lines(`Delete the dead CSV path in @
    Paginate @
    Write a migration that gives @ a \`revision\` column
    Show who last changed a specimen in @, and when
    Check that @ survives a power cut in the middle of a write, using the fault injector in \`tools/cut.sh\`
    Pin the driver version for @
    Teach @ to tell an aliquot from its parent tube
    Ask the night shift to try @ on the old bench terminals and collect whatever confuses them in one list
    Cover the leap-day case in @
    Move the retention period of @ into configuration, with eight years as the default and a warning when someone sets less`),
  blockers: lines(`The analyser is away for service, so @ has nothing to talk to
    Legal must review the wording in @
    The hospital's firewall change is scheduled for the next maintenance window, and until then @ cannot reach the test gateway from our network
    Nobody knows who owns the signing certificate of @`),
  decisions: lines(`Use optimistic locking in @
    Records in @ are superseded and never deleted
    Patient names must not appear in the logs of @, even at debug level
    Poll from @ instead of holding a socket open
    Treat a checksum failure in @ as fatal and make the technician scan the tube again
    Leave @ in its own repository
    Generate identifiers for @ on the device, with a site prefix, so that two clinics which are both offline can never collide`),
  reasons: lines(`The auditors require it.
    The bench terminals drop idle connections after ninety seconds.
    We prototyped both designs for a week, and this one needed a third of the code and no change to the instruments' firmware.
    It can be undone cheaply.`),
  resources: lines(`Specification of @|https://wiki.example.test/lab/spec-#
    Captured traffic of @|captures/bench-#.pcap
    Build job for @|https://ci.example.test/job/lims-#/lastBuild
    Validation protocol for @|docs/validation/protocol-#.md`),
  requests: lines(`Can you look at @ again?
    Dr Okafor says @ printed the wrong collection date this morning. Find out why before you change anything else.
    I have changed my mind about the order. Do @ now, keep each commit small enough to review over lunch, and do not touch the production database even if the migration looks harmless to you.`),
  events: lines(`Sketched the states of @
    A rerun of @ on the bench machine gave the same result
    It turns out that @ trims leading zeros from accession numbers, so lookups fail for anything registered before the merger
    Bisected the slowdown in @ to the logging change
    Demonstrated @ to the quality manager`),
  caveatTitles: lines(`Gotchas
    From Tuesday's call
    Do not forget`),
  caveats: lines(`A restart of @ drops whatever is in its queue, so drain it first.
    The copy of @ on the shared drive is a year old and must not be used.
    Nobody may deploy @ while the night shift is running samples.`),
  details: lines(`The old behaviour is still visible in @
    Ask Priya first, since @ depends on it`),
  tails: lines(`, at all three sites
    , unless the specimen is flagged as urgent
    , in line with the lab's standard procedure
    , bearing in mind that the oldest terminals have only 2 GB of memory`),
  stop: '.',
};

const Chinese = {
  subjects: lines(`排课引擎
    作业批改队列
    家长通知服务
    直播回放转码
    题库检索
    学籍同步脚本
    考勤统计页
    成绩单导出
    选课抽签程序
    教师工作台`),
  goals: lines(`在秋季开学前完成@的改版
    解决两位老师同时编辑时@丢失修改的问题，并修复已经损坏的历史记录
    把@升级到仍在维护的运行时
    让乡镇学校可以离线使用@：断网一整天也能正常工作，恢复联网后一分钟内同步完毕，所有冲突都要展示给老师，而不是悄悄覆盖掉`),
  actions: lines(`清理@中没人用的 CSV 分支
    给@加分页
    写一个迁移，为@增加 \`revision\` 列
    在@中显示最后修改人和修改时间
    用 \`tools/cut.sh\` 模拟写入中途断电，确认@重启后数据仍然完整
    锁定@的驱动版本
    让@区分行政班和走班
    请值班老师在机房的旧电脑上试用@，把看不懂的地方汇总成一份清单
    覆盖@的闰年场景
    把@的保存期限改成配置项，默认六年，有人设得更短时给出警告`),
  blockers: lines(`教务系统正在停机维护，@没有数据来源
    @的文案要等法务审核
    教育局的防火墙变更排在下个维护窗口，在那之前@无法从我们的网络访问测试网关
    没人知道@的签名证书归谁管`),
  decisions: lines(`@采用乐观锁
    @的记录只作废，不删除
    学生姓名不得出现在@的日志里，调试级别也不例外
    @改用轮询，不保持长连接
    @校验失败时直接中止，并提示老师重新提交
    @留在独立的仓库里
    @的编号在本机生成并带上学校前缀，这样两所学校同时离线也不会重复`),
  reasons: lines(`验收标准里有明确要求。
    机房的网关九十秒就会断开空闲连接。
    两种设计各做了一周原型，这一种代码量只有三分之一，而且不用改动教室里的设备。
    以后要改回来也不难。`),
  resources: lines(`@的需求文档|https://wiki.example.test/edu/spec-#
    @的抓包文件|captures/room-#.pcap
    @的构建任务|https://ci.example.test/job/campus-#/lastBuild
    @的验收方案|docs/acceptance/plan-#.md`),
  requests: lines(`再看一下@好吗？
    王老师说今天早上@显示的日期不对。先查清原因，别的暂时不要改。
    顺序我改主意了。现在就做@，每个提交都要小到午休时能看完；就算迁移看起来没有风险，也不要碰生产数据库。`),
  events: lines(`画出了@的状态图
    在机房电脑上重跑@，结果相同
    原来@会去掉学号开头的零，所以并校之前注册的学生都查不到
    二分定位到@变慢是日志改动引起的
    向教务主任演示了@`),
  caveatTitles: lines(`踩过的坑
    周二会上说的
    别忘了`),
  caveats: lines(`重启@会清空队列，要先等它跑完。
    共享盘里那份@是去年的，不能用。
    选课期间不许发布@。`),
  details: lines(`旧的行为在@里还能看到
    先问一下李老师，@依赖它`),
  tails: lines(`，三个校区都适用
    ，补考的情况除外
    ，与学校现行的规定保持一致
    ，注意最旧的那批电脑只有 2 GB 内存`),
  stop: '。',
};

export const heldOutSet = { name: 'held-out', seed: 2, languages: { English, Chinese } };
