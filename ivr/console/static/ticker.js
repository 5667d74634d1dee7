const POLL_MILLISECONDS = 4000;

setInterval(() => postMessage(null), POLL_MILLISECONDS);
