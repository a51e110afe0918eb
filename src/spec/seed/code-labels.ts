const start = String.raw`(?<=^|[\s,，;；、|/(（\[【{:：.。])`;
const sign = '=>|->|→|[:：=＝]|表示|代表';
const quote = `['"]?`;

/** Ways to write a code before its label, the least ambiguous first. */
const notations: readonly RegExp[] = [
  String.raw`(?<![\w.-])${quote}(-?\d+)${quote}\s*(?:${sign})`,
  String.raw`(?<!\w)${quote}([A-Za-z]\w*|\d+[A-Za-z]\w*|\d+)${quote}\s*(?:=>|->|→|[=＝]|表示|代表)`,
  String.raw`(?<!\w)${quote}(\w+)${quote}\s*[:：]`,
  String.raw`(?<![\w.-])(\d+|[A-Z])\s*[-–—]\s*(?=\p{L})`,
  String.raw`${start}(-?\d+|[A-Z])\s*[.、为]?\s*(?=\p{Script=Han})`,
].map((source) => new RegExp(source, 'gu'));

/** Stands in for the colon of 10:30, which follows no code. */
const clockColon = '\u2236';

const brackets = /^(?:[^()（）[\]【】{}]|[(（][^()（）]*[)）])*/;

/** The label at the start of `text`. It ends with its line or sentence, or with the bracket that holds the list. */
function labelIn(text: string): string {
  const [sentence = ''] = text.trim().split(/[\r\n;；。]|\.(?:\s|$)/);
  return (brackets.exec(sentence)?.[0] ?? '')
    .replace(/^['"]|(,\s*(or|and))?['"\s,，、|/]*$/g, '')
    .replaceAll(clockColon, ':');
}

function labelsIn(comment: string, notation: RegExp): Map<string, string> {
  const marks = [...comment.matchAll(notation)];
  const pairs = marks
    .map(
      (mark, i) => [mark[1] ?? '', labelIn(comment.slice(mark.index + mark[0].length, marks[i + 1]?.index))] as const,
    )
    .filter(([, label]) => /\p{L}/u.test(label));
  const labels = new Map(pairs);
  // A code with two labels belongs to two lists, and there is no telling which is this column's.
  return labels.size === pairs.length ? labels : new Map();
}

/** The labels in a comment such as `订单状态 1:已创建 2:交易成功` or `1=open, 2=closed`. It takes two to make a list. */
export function parseCodeLabels(comment: string): ReadonlyMap<string, string> {
  const withoutClocks = comment.replace(/(?<=\b\d\d?):(?=[0-5]\d(?![\p{L}\d]))/gu, clockColon);
  const readings = notations.map((notation) => labelsIn(withoutClocks, notation));
  return readings.find((labels) => labels.size > 1) ?? new Map();
}
