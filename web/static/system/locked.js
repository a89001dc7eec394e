// One of the owner's pages, on a device that is not the owner's yet.
import { unlock } from "../shared/api.js";
import { $ } from "../shared/dom.js";

$("unlock").onclick = unlock;
addEventListener("unlocked", () => location.reload());
unlock();
