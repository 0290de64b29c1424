// Figures as text. They read the same in every locale and time zone, so that two people can talk about one page.
/* exported number, counted, percent, share, duration, day, moment, shortHash */

const NOTHING = "–";
const WHOLE = new Intl.NumberFormat("en-US");
const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const DAY = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

function number(value) {
  return WHOLE.format(value);
}

function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

// Cut rather than rounded, so that 100% always means all. Null when there is no whole.
function share(part, whole) {
  return whole > 0 ? Math.floor((10000 * part) / whole) / 100 : null;
}

function percent(value) {
  return value === null ? NOTHING : `${Math.floor(Math.round(100 * value) / 10) / 10}%`;
}

// The device's metrics are in nanoseconds, and say so. The host's are in milliseconds.
function duration(value, metric) {
  const nanoseconds = metric.includes("[ns]") ? value : value * 1e6;
  const [unit, size] = [["s", 1e9], ["ms", 1e6], ["µs", 1e3]].find(([, least]) => nanoseconds >= least) || ["ns", 1];
  return `${THREE_DIGITS.format(nanoseconds / size)} ${unit}`;
}

function day(timestamp) {
  const date = new Date(timestamp);
  return Number.isNaN(date.getTime()) ? timestamp : DAY.format(date);
}

function moment(timestamp) {
  return timestamp.replace("T", " ").replace(/:\d\dZ$/, " UTC");
}

function shortHash(hash) {
  return hash === null ? NOTHING : hash.slice(0, 12);
}
