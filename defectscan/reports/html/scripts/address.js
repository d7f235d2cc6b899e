// The page's state lives in its address, so that Back, reload and a copied link all keep it:
// #level=file&in=lib/vtls&q=ssl&sort=-lines&show=lib/vtls/openssl.c

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** Changes part of the state. An empty value takes its key out of the address. */
function navigate(changes, { replace = false } = {}) {
  const state = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  const address = new URL(location.href);
  address.hash = String(new URLSearchParams(state)).replaceAll("%2F", "/").replaceAll("%3A", ":");
  if (address.href === location.href) return;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("hashchange"));
}

function enter(path) {
  navigate({ in: path, show: null });
}
