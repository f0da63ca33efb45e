// The launcher that a site adds with one script tag. The chat itself runs in a frame, on the desk's origin.
// The service fills in `settings` as it sends this file: the allowed sites, the strings and the styles.

((settings) => {
  const script = document.currentScript;
  const desk = new URL(".", script.src);
  if (window.Frontdesk?.setToken) return;
  if (![desk, ...settings.sites].some((site) => new URL(site).origin === location.origin)) {
    console.warn(`Frontdesk: add "${location.origin}" to allowed_sites to show the chat here.`);
    return;
  }

  const STORAGE_KEY = `frontdesk ${desk}`;
  const ICONS = {
    bell: "M4.5 16a7.5 7.5 0 0 1 15 0zM3 19.5h18M12 8.5V5.5M10 5.5h4",
    down: "m6 9.5 6 6 6-6",
  };
  const language = [script.dataset.language, document.documentElement.lang, ...navigator.languages]
    .map((tag) => tag?.toLowerCase().split("-")[0])
    .find((code) => code in settings.strings);
  const words = settings.strings[language ?? "en"];
  const state = { isOpen: false, token: script.dataset.token || null };
  let unread = 0;
  let unsaved = {};
  let frame = null;
  let isReady = false;

  // A shadow root keeps the site's styles out and ours in, and a constructed sheet needs no CSP exception.
  const holder = document.createElement("frontdesk-widget");
  const root = holder.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(settings.styles);
  root.adoptedStyleSheets = [sheet];
  const shell = add(root, "div", {
    class: script.dataset.side === "left" ? "shell left" : "shell",
    lang: language ?? "en",
  });
  const panel = add(shell, "div", { class: "panel" });
  const launcher = add(shell, "button", { class: "launcher", type: "button" });
  const picture = add(launcher, "svg", { viewBox: "0 0 24 24", "aria-hidden": true });
  const path = add(picture, "path", {});
  const badge = add(launcher, "span", { class: "badge", "aria-hidden": true });

  function add(parent, tag, attributes) {
    const isSvg = tag === "svg" || tag === "path";
    const node = isSvg
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return parent.appendChild(node);
  }

  function draw() {
    const label = state.isOpen ? words.close : unread ? words.unread.replace("{count}", unread) : words.open;
    launcher.setAttribute("aria-label", label);
    launcher.setAttribute("aria-expanded", state.isOpen);
    path.setAttribute("d", state.isOpen ? ICONS.down : ICONS.bell);
    badge.textContent = unread > 9 ? "9+" : unread || "";
    shell.classList.toggle("open", state.isOpen);
    shell.classList.toggle("ready", isReady);
  }

  function loadFrame() {
    const source = new URL("?widget", desk);
    const given = { location: script.dataset.location, lang: language, theme: script.dataset.theme };
    for (const [name, value] of Object.entries(given)) if (value) source.searchParams.set(name, value);
    frame ??= add(panel, "iframe", {
      src: source,
      title: words.title,
      allow: "microphone",
      referrerpolicy: "no-referrer",
    });
  }

  function tell(facts) {
    if (isReady) frame.contentWindow?.postMessage({ frontdesk: "state", ...facts }, desk.origin);
  }

  function setOpen(isOpen) {
    const hadFocus = root.activeElement !== null;
    state.isOpen = isOpen;
    if (isOpen) loadFrame();
    draw();
    if (isOpen) frame.focus();
    else if (hadFocus) launcher.focus();
    tell({ isOpen });
  }

  function setToken(token) {
    state.token = token || null;
    const byMail = !token && kept().customer;
    if (byMail) {
      // Ended here, in case the page is left at once. The chat revokes the token when it next runs.
      keep("leaving", byMail.token);
      keep("customer", null);
    }
    if (byMail || token) loadFrame();
    tell({ token: state.token, kept: kept() });
  }

  /** The chat's own notes, kept here because a browser may deny its frame any storage. */
  function kept() {
    try {
      return { ...JSON.parse(localStorage.getItem(STORAGE_KEY)), ...unsaved };
    } catch {
      return unsaved;
    }
  }

  function keep(name, value) {
    const all = { ...kept(), [name]: value ?? undefined };
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(all));
      unsaved = {};
    } catch {
      unsaved = all;
    }
  }

  addEventListener("message", ({ source, origin, data }) => {
    if (!frame || source !== frame.contentWindow || origin !== desk.origin) return;
    if (data?.frontdesk === "ready") {
      isReady = true;
      tell({ ...state, kept: kept() });
    }
    if (data?.frontdesk === "keep") keep(data.name, data.value);
    if (data?.frontdesk === "close") setOpen(false);
    if (data?.frontdesk === "unread") unread = Number(data.count);
    if (data?.frontdesk === "token-refused") dispatchEvent(new Event("frontdesk:token-refused"));
    draw();
  });
  addEventListener("storage", ({ key }) => key === STORAGE_KEY && tell({ kept: kept() }));
  launcher.addEventListener("click", () => setOpen(!state.isOpen));
  window.Frontdesk = { open: () => setOpen(true), close: () => setOpen(false), setToken };

  function mount() {
    draw();
    document.body.append(holder);
    // Only someone who has a token can have an unread reply. For all others, nothing more is loaded.
    if (state.token || ["leaving", "visitor", "customer"].some((name) => kept()[name])) loadFrame();
  }

  if (document.body) mount();
  else addEventListener("DOMContentLoaded", mount);
})(FRONTDESK_SETTINGS);
