// The printable card.
import { unlock } from "../shared/api.js";
import { $ } from "../shared/dom.js";

$("print").onclick = () => print();
$("unlock").onclick = unlock;
addEventListener("unlocked", () => location.reload());
