// The work of Scripts/bench's two scripts in Redux on node, with the same output as loginflow.
// It has only what those scripts need: no history, time travel, validation or virtual clock.
"use strict";
const { readFileSync, writeSync } = require("fs");
// The main file of Debian's package needs Babel, and this bundle needs nothing.
const { applyMiddleware, legacy_createStore: createStore } = require("redux/dist/redux.js");

const initial = { email: "", password: "", status: "signedOut", profile: "idle" };

function reducer(state = initial, { type, value }) {
  switch (type) {
    case "emailChanged": return { ...state, email: value };
    case "passwordChanged": return { ...state, password: value };
    case "loginTapped": return { ...state, status: "signingIn" };
    case "loginSucceeded": return { ...state, password: "", status: "signedIn" };
    case "profileRequested": return { ...state, profile: "loading" };
    case "profileLoaded": return { ...state, profile: "loaded" };
    case "logoutTapped": return { ...state, status: "signedOut", profile: "idle" };
    default: return state;
  }
}

let output = "";

function flush() {
  writeSync(1, output);
  output = "";
}

function print(line) {
  output += line + "\n";
  if (output.length > 32768) flush();
}

const printer = (store) => (next) => (action) => {
  const old = store.getState();
  next(action);
  const state = store.getState();
  const spell = (key) => (key === "password" ? (state[key] ? "********" : '""') : state[key]);
  const changes = Object.keys(state).filter((key) => state[key] !== old[key]);
  print(action.type.padEnd(18) + changes.map((key) => `${key}=${spell(key)}`).join(" "));
  if (action.type === "loginSucceeded") print(`Signed in as ${state.email}.`);
  if (action.type === "profileLoaded") print(`Profile: ${action.value.name}, age ${action.value.age}.`);
  if (action.type === "logoutTapped") print("Signed out.");
};

const api = {
  login: async (password) => password === "correct horse",
  profile: async () => ({ name: "Demo User", age: 30 }),
};

const auth = (store) => (next) => async (action) => {
  next(action);
  if (action.type !== "loginTapped" || !(await api.login(store.getState().password))) return;
  store.dispatch({ type: "loginSucceeded" });
  store.dispatch({ type: "profileRequested" });
  store.dispatch({ type: "profileLoaded", value: await api.profile() });
};

async function main() {
  const store = createStore(reducer, applyMiddleware(auth, printer));
  const types = { email: "emailChanged", password: "passwordChanged", login: "loginTapped", logout: "logoutTapped" };
  for (const line of readFileSync(process.argv[2], "utf8").trimEnd().split("\n")) {
    const [, word, value] = line.match(/^(\S+) ?(.*)$/);
    await store.dispatch({ type: types[word], value });
  }
  flush();
}

main();
