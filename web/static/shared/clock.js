// Tells a Pi with no internet the time. It listens only to its owner, so a refusal is no fault.

function tell() {
  const body = JSON.stringify({ now: Math.round(Date.now() / 1000) });
  fetch("/api/system/clock", { method: "POST", body }).catch(() => {});
}

addEventListener("unlocked", tell);
tell();
