/** The words in which data engineers name things, in English and Chinese. */

const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Ends the name of a column that holds an id. */
export const idWords: ReadonlySet<string> = words('id key sk pk fk uuid guid uid oid 主键 标识');

/** Ends the name of a column that holds a code or a number given to something. */
export const codeWords: ReadonlySet<string> = words(`
  code cd cod no nr nbr num number numb ref reference sn abbr abbrev abbreviation identifier nummer numero codigo codice
  编号 编码 代码 号码 单号 序列号 流水号 号 码`);

/** Identifiers that the world hands out for the purpose. */
export const issuedIdWords: ReadonlySet<string> = words(`
  sku isbn issn ssn ean upc gtin vin iban isin cusip doi imei iata icao iso ticker barcode serial 身份证`);

/** Addresses and handles, which often identify but may change. */
export const naturalIdWords: ReadonlySet<string> = words(`
  email mail mac symbol username login handle slug url uri path hostname ip phone mobile zip zipcode postcode
  邮箱 手机 账户 用户名`);

/** Counts the parts of a parent: the lines of an order. */
export const ordinalWords: ReadonlySet<string> = words(`
  line row seq sequence sequential position pos index idx ordinal ordering step version revision rev attempt leg lap
  installment instalment 行号 序号 顺序 版本 版本号 期数`);

export const periodWords: ReadonlySet<string> = words(`
  year yr month week day quarter hour minute period season semester term 年 年份 月 月份 周 季度 小时`);

export const timeWords: ReadonlySet<string> = words('date time datetime timestamp ts dt tm dttm at on 日期 时间');

export const updateWords: ReadonlySet<string> = words(`
  update updated upd updt mod chg operate modified modify modification changed change edited mtime lastupdate lastmodified 更新 修改 变更`);

export const creationWords: ReadonlySet<string> = words('create created creation inserted insert ctime 创建 录入');

export const loadWords: ReadonlySet<string> = words(`
  load loaded snapshot snap etl ingest ingested ingestion extract extracted batch partition biz business asof stat data report export
  快照 分区 加载 数据 业务 统计`);

/** Names that mean a load date all by themselves. */
export const loadNames: ReadonlySet<string> = words('dt ds pt pdate pday bizdate asof asofdate');

export const startWords: ReadonlySet<string> = words('start from effective eff begin 开始 生效 起始');

export const endWords: ReadonlySet<string> = words(
  'end to until thru expiry expires expired expiration 结束 失效 截止',
);

export const historyWords: ReadonlySet<string> = words('history hist his changes change cdc 历史 拉链');

/** Names something within which ids are handed out anew. */
export const tenantWords: ReadonlySet<string> = words('tenant company org site source system shard 租户');

/** A state changes as an entity does, so it may happen to tell its versions apart. */
export const statusWords: ReadonlySet<string> = words('status stat sts flag 状态');

/** Names for one thing that share no spelling. */
export const synonyms: readonly ReadonlySet<string>[] = [
  'customer client cust',
  'employee staff emp',
  'transaction txn trx tx',
  'supplier vendor',
].map(words);

export const labelWords: ReadonlySet<string> = words('name title label 名称 姓名 名 标题');

export const measureWords: ReadonlySet<string> = words(`
  amount amt price cost total subtotal sum qty quantity count cnt balance bal fee tax discount rate ratio percent
  percentage pct score weight height width length depth volume area population salary wage pay revenue profit sales
  budget value val duration distance size bytes seconds milliseconds age points votes units stock latitude longitude lat
  lon lng temperature elevation freight spend income capacity credits mileage
  金额 价格 单价 价 数量 余额 费用 费 总额 总计 次数 得分 分数 比例 率 重量 面积 工资 销量 额 年龄`);

/** Starts the name of a count: `num_items`, `total_paid`. */
export const measureOpeners: ReadonlySet<string> = words('num n total sum avg min max count number');

export const proseWords: ReadonlySet<string> = words(`
  description desc descr comment comments note notes remark remarks text message body content summary memo bio details
  password hash checksum 描述 备注 说明 内容 详情 摘要`);

/** Stands in a table's name without saying what a row is. */
export const tableNoise: ReadonlySet<string> = words(`
  ods dwd dws ads dim dimension fact fct stg staging raw src tmp tbl tb t v vw df di da dd full incr inc delta daily
  snapshot header head master mstr info data dataset list table export dump copy backup bak new old final all
  sheet file input output result results sample test extract upload records rows query`);

/** Names someone at work, who is likely a row of a table of staff. */
export const staffRoles: ReadonlySet<string> = words(`
  manager mgr supervisor super boss rep representative approver reports agent clerk cashier head 经理 上级 负责人`);

/** Names someone in another role, who may be a row of any table of people. */
export const personRoles: ReadonlySet<string> = words(`
  owner author creator reviewer assignee by buyer seller sender recipient receiver payer payee 创建人 买家 卖家`);

export const staffTables: ReadonlySet<string> = words('employee emp staff user person worker 员工 用户');

export const clientTables: ReadonlySet<string> = words('member customer client account 会员 客户');

/** Chinese schemas often name columns by their pinyin initials: `spbm` is 商品编码, a product's code. */
export const pinyinEndings: Readonly<Record<string, string>> = {
  gxsj: 'update time',
  xgsj: 'update time',
  cjsj: 'create time',
  bh: 'code',
  bm: 'code',
  dm: 'code',
  dh: 'code',
  hm: 'code',
  mc: 'name',
  je: 'amount',
  sl: 'quantity',
  rq: 'date',
};

/** Names another row of the same table. */
export const selfRoles: ReadonlySet<string> = words(`
  parent reports boss supervisor previous prev preceding next original root reply referrer referred 父 父级 上级`);

/** Ordinary words that merely end like `id`, `no` or `key`. */
export const falseEndings: ReadonlySet<string> = words(`
  paid unpaid prepaid valid invalid grid hybrid liquid fluid solid rapid acid void bid mid kid aid said laid humid lipid
  android casino piano mono latino turkey monkey hockey jockey whiskey donkey maximum minimum platinum account discount
  update candidate validate mandate lifetime runtime overtime airtime downtime uptime context corporate separate
  airline online offline deadline pipeline headline baseline discipline holiday`);

export const keyComment: RegExp =
  /\bprimary key\b|\bbusiness key\b|\bunique (id|key|identifier)\b|\bpk\b|主键|唯一标识/i;

export const foreignKeyComment: RegExp = /\bforeign key\b|\bfk\b|\breferences\b|\bnot\b|外键|关联|非主键|不是/i;
