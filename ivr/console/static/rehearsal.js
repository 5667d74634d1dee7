// Joins the phone to a pretend line that runs the manager's draft.

import { phone } from "./phone.js";

const ENDED = "The rehearsal has ended. Reload the page to start another.";

const state = document.getElementById("rehearsal");
const handset = document.getElementById("phone");
const socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
const complain = (problem) => Object.assign(state, { textContent: problem, hidden: false });
const { draw } = phone((action, value) => socket.send(JSON.stringify({ [action]: value })), complain);
let ending = ENDED;

socket.onopen = () => socket.send(state.dataset.csrf);
socket.onmessage = ({ data }) => {
  const { scene, problem } = JSON.parse(data);
  if (problem) ending = problem;
  else if (handset.isConnected) {
    state.hidden = true;
    handset.hidden = false;
    draw(scene);
  }
};
socket.onclose = () => {
  complain(ending);
  handset.inert = true;
};
addEventListener("locked", () => socket.close());
