// Everything that a user or the bot wrote reaches the page through textContent, so it stays text.
const STORE = "rasa-emotion-chat";
const SHOWN_CHARACTERS = 4000;
const KEPT_MESSAGES = 200;
const [log, input, status, emotion] = ["log", "message", "status", "emotion"].map((id) => document.getElementById(id));

let chat = JSON.parse(sessionStorage.getItem(STORE)) ?? newChat();
let queue = Promise.resolve();

function newChat() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return { session: [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join(""), messages: [] };
}

function save() {
  sessionStorage.setItem(STORE, JSON.stringify({ ...chat, messages: chat.messages.slice(-KEPT_MESSAGES) }));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function tagChips(tags = {}) {
  return ["dialogue_act", "emotion"].filter((key) => tags[key]).map((key) => {
    const { name, confidence } = tags[key];
    const chip = element("span", { className: "tag", textContent: name, title: `${key}: ${Math.round(confidence * 100)}%` });
    if (key === "emotion") chip.dataset.emotion = name;
    return chip;
  });
}

function show(message) {
  const node = element("div", { className: `message ${message.from}` });
  if (message.text) node.append(element("p", { className: "text", textContent: message.text }));
  if (message.image) node.append(element("img", { src: message.image, alt: "An image from the bot", onload: scroll }));
  const buttons = (message.buttons ?? []).map(({ title, payload }) =>
    element("button", { type: "button", textContent: title, onclick: () => send(payload ?? title, title) }));
  node.append(element("div", { className: "row" }, ...buttons, ...tagChips(message.tags)));
  log.append(node);
  scroll();
  return node;
}

function scroll() {
  log.scrollTop = log.scrollHeight;
}

function add(message) {
  chat.messages.push(message);
  save();
  return show(message);
}

async function post(body) {
  const answer = await fetch("webhook", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  const content = await answer.json();
  if (!answer.ok) throw new Error(content.error);
  return content;
}

function send(text, shown = text) {
  const asked = chat;
  const body = { session: chat.session, message: text, reply_emotion: emotion.value };
  const message = { from: "user", text: shown.length > SHOWN_CHARACTERS ? `${shown.slice(0, SHOWN_CHARACTERS)}…` : shown };
  const node = add(message);
  input.focus();
  // One request at a time keeps the replies in order.
  queue = queue.then(async () => {
    status.textContent = "Typing…";
    try {
      const { replies, tags } = await post(body);
      status.textContent = "";
      if (asked !== chat) return;
      message.tags = tags;
      node.lastChild.append(...tagChips(tags));
      save();
      for (const { text, image, buttons } of replies) add({ from: "bot", text, image, buttons });
    } catch (error) {
      status.textContent = `Not delivered. ${error.name === "Error" ? error.message : "The bot cannot be reached."}`;
      input.value ||= shown;
    }
  });
}

document.getElementById("composer").onsubmit = (event) => {
  event.preventDefault();
  const text = input.value.trim();
  input.value = "";
  if (text) send(text);
};

document.getElementById("restart").onclick = () => {
  chat = newChat();
  save();
  log.replaceChildren();
  input.focus();
};

chat.messages.forEach(show);
const { emotions } = await (await fetch("settings")).json();
emotion.append(...emotions.map((name) => new Option(name)));
document.getElementById("emotion-menu").hidden = emotions.length === 0;
