import { durationPattern, limits } from "@casement/topology";

/**
 * The JavaScript that runs in the sandbox before a script: it makes `ctx` and `console`. `ask(request, key, ...)`
 * is the one way out, and takes and gives only text and numbers. It keeps its own copies of the built-ins that it relies
 * on, so a script that changes them can't garble what it sends.
 *
 * A Decimal is the nearest plain number to a script. `longs` remembers its digits for the rest of the call, and they
 * are put back where that number is written out again.
 *
 * `call` gives two lines for each forward: `[port, key, timestamp]`, and the value unless it is unchanged.
 *
 * A call's head is `[function, key, timestamp, atEnd]`. An empty head is a quick call of `process`, whose value has no
 * marks, and whose key and timestamp come as they are, with "" for no key. JSON is slow in here, so such a call writes
 * nothing for the record's own key in a request, nor for a first line that has only the defaults. Nor does it
 * build the value for a `process` whose text is `ignoringValue`.
 */
export const prelude = String.raw`(function (ask, mark, portsText, ignoringValue) {
  "use strict";
  const { parse, stringify } = JSON;
  const { Error, TypeError, RangeError, Promise, BigInt, Map, Number, String } = globalThis;
  const { floor } = Math;
  const sourceOf = Function.prototype.call.bind(Function.prototype.toString);
  const ports = parse(portsText);
  let examined, needsValue;
  let isQuick, calling, incomingKey, incomingTime, incomingText, forwards, longs = null;

  function read(text) {
    if (!text.includes(mark)) return parse(text);
    const plain = [];
    const value = parse(text, function (name, part) {
      if (typeof part === "number") plain.push(this, name, part);
      if (typeof part !== "string" || !part.startsWith(mark)) return part;
      if (part.endsWith("n")) return BigInt(part.slice(mark.length, -1));
      const number = Number(part.slice(mark.length));
      remember(this, name, number, part);
      return number;
    });
    // A plain number may be the very one that stands for a longer one beside it.
    for (let at = 0; longs !== null && at < plain.length; at += 3) {
      if (longs.has(plain[at + 2])) remember(plain[at], plain[at + 1], plain[at + 2], plain[at + 2]);
    }
    return value;
  }
  // "written" is what went on the wire. Where two different ones claim the same number, null stands for neither.
  function remember(holder, name, number, written) {
    longs ??= new Map();
    if (!longs.has(number)) longs.set(number, { written, byName: new Map(), byHolder: new Map() });
    const long = longs.get(number);
    if (long.written !== written) long.written = null;
    long.byName.set(name, long.byName.has(name) && long.byName.get(name) !== written ? null : written);
    if (!long.byHolder.has(holder)) long.byHolder.set(holder, new Map());
    long.byHolder.get(holder).set(name, written);
  }
  // Under a new name, a short number such as 1 is more likely the script's own than a moved 1.00000000000000000001.
  function withDigits(name, part) {
    if (typeof part === "bigint") return mark + part + "n";
    const long = typeof part === "number" ? longs?.get(part) : undefined;
    if (long === undefined) return part;
    const moved = Number(part.toPrecision(12)) === part ? null : long.written;
    return long.byHolder.get(this)?.get(name) ?? long.byName.get(name) ?? moved ?? part;
  }
  function write(value) {
    if (isQuick && longs === null && typeof value === "number" && value - value === 0) return "" + value;
    let text;
    try {
      text = longs === null ? stringify(value) : stringify(value, withDigits);
    } catch (_) {
      text = stringify(value, withDigits);
    }
    if (text === undefined) throw new TypeError("A value must be JSON, and this is " + typeof value + ".");
    return text;
  }
  function keyText(key) {
    const type = typeof key;
    if (key === null || type === "string" || type === "number" || type === "bigint" || type === "boolean") {
      const written = type === "number" ? withDigits("", key) : key;
      return stringify(type === "number" && typeof written === "string" ? written.slice(mark.length) : String(key));
    }
    throw new TypeError("A key must be text or a number, and this is " + (type === "object" ? "an object." : type + "."));
  }

  const askedKey = (key) => (isQuick && key === incomingKey && key !== null ? "" : keyText(key));

  function requireTime(time, what) {
    if (typeof time === "number" && time >= 0 && time <= 8.64e15) return;
    throw new RangeError(what + " must be a number of milliseconds since 1970.");
  }

  const unitsMs = { d: 86400000, h: 3600000, m: 60000, min: 60000, s: 1000, ms: 1, "": 1 };
  let lastDuration, lastDurationMs;
  function durationMs(text) {
    if (text === lastDuration) return lastDurationMs;
    let total = 0;
    if (text.length <= 100 && /${durationPattern}/.test(text)) {
      for (const part of text.matchAll(/([\d.]+) ?([a-z]*)/g)) total += part[1] * unitsMs[part[2]];
    }
    lastDuration = text;
    return (lastDurationMs = floor(total + 0.5));
  }
  function lifeOf(options) {
    const usage = 'Write ctx.store.put(key, value, { expireAfter: "10m" }).';
    if (typeof options !== "object" || options === null) throw new TypeError("The options must be an object. " + usage);
    for (const name in options) {
      if (name !== "expireAfter") throw new TypeError("There is no option " + stringify(name) + ". " + usage);
    }
    const { expireAfter } = options;
    if (expireAfter === undefined || expireAfter === null) return "";
    const ms = typeof expireAfter === "string" ? durationMs(expireAfter) : expireAfter;
    if (typeof ms === "number" && ms >= 1 && ms <= ${limits.durationMs}) return "" + floor(ms);
    throw new RangeError('expireAfter must be milliseconds or text such as "10m", from 1 ms to 100 years.');
  }

  function forward(record = {}, port = "out") {
    if (typeof record !== "object" || record === null) {
      throw new TypeError("ctx.forward takes a record: { key, timestamp, value }.");
    }
    for (const name in record) {
      if (name === "key" || name === "timestamp" || name === "value") continue;
      throw new TypeError("A record has no " + stringify(name) + ". Write ctx.forward({ value: ... }).");
    }
    if (typeof port !== "string" || !ports.includes(port)) {
      throw new RangeError("There is no port " + stringify(String(port)) + ". Add it to the node's named outputs.");
    }
    const { key = incomingKey, timestamp = incomingTime, value } = record;
    requireTime(timestamp, "A timestamp");
    const text = value === undefined ? incomingText : write(value);
    if (isQuick && port === "out" && key === incomingKey && floor(timestamp) === incomingTime) forwards += "\n";
    else forwards += "[" + stringify(port) + "," + (key === null ? "null" : keyText(key)) + "," + floor(timestamp) + "]\n";
    forwards += text === incomingText ? "\n" : text + "\n";
  }

  const store = Object.freeze({
    get(key) {
      const text = ask("get", askedKey(key));
      return typeof text === "string" ? read(text) : text;
    },
    put: (key, value, options) => void ask("put", askedKey(key), write(value), options === undefined ? "" : lifeOf(options)),
    delete: (key) => void ask("delete", askedKey(key)),
    entries: (prefix = "") => read(ask("entries", keyText(prefix))),
  });
  const timers = Object.freeze({
    get(key) {
      const time = ask("getTimer", askedKey(key));
      return time === undefined ? undefined : +time;
    },
    set(key, time) {
      if (typeof onTimer !== "function") throw lacking("onTimer(timer, ctx)");
      requireTime(time, "A timer's time");
      // Or timers could call each other for ever, with no time passing.
      if (calling === "onTimer" && floor(time) <= incomingTime) {
        throw new RangeError("onTimer can set a timer only for a time after its own.");
      }
      ask("setTimer", askedKey(key), "" + floor(time));
    },
    delete: (key) => void ask("setTimer", askedKey(key)),
  });
  const ctx = Object.freeze({ forward, store, timers });
  const lacking = (name) => new TypeError("The script defines no function " + name + ".");

  function show(value) {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
    } catch (_) {
      return String(value);
    }
  }
  const logAs = (level) => (...values) =>
    void ask(level, stringify(values.map(show).join(" ").slice(0, 2000)), String(new Error().stack));
  const log = logAs("log");
  globalThis.console = { log, info: log, debug: log, warn: logAs("warn"), error: logAs("error") };

  function call(head, valueText, key, timestamp) {
    isQuick = head === "";
    const parts = isQuick ? null : parse(head);
    calling = isQuick ? "process" : parts[0];
    incomingKey = key = isQuick ? key || null : parts[1];
    incomingTime = timestamp = isQuick ? timestamp : parts[2];
    incomingText = valueText;
    forwards = "";
    longs = null;
    let result;
    if (calling === "punctuate") {
      if (typeof punctuate === "function") result = punctuate(timestamp, ctx);
    } else if (calling === "onTimer") {
      if (typeof onTimer !== "function") throw lacking("onTimer(timer, ctx)");
      result = onTimer({ key, timestamp, atEnd: parts[3] }, ctx);
    } else {
      if (typeof process !== "function") throw lacking("process(record, ctx)");
      const called = process;
      if (called !== examined) {
        examined = called;
        needsValue = sourceOf(called) !== ignoringValue;
      }
      // A large value is always built, as that may pass the memory limit.
      const value = !isQuick ? read(valueText) : needsValue || valueText.length > 1000 ? parse(valueText) : null;
      result = called({ key, timestamp, value }, ctx);
    }
    if (result instanceof Promise) throw new TypeError(calling + " can't be async: there is nothing to wait for.");
    return forwards;
  }

  const describe = (error) =>
    "[" + stringify(show(error).slice(0, 2000)) + "," + stringify(String(error?.stack ?? "")) + "]";
  return { call, describe };
})`;
