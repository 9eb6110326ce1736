import { Client } from "project-apps-sdk";

const client = new Client(process.env.SERVER!, process.env.KEY);
const milestone = await client.createMilestone({ productSlug: "push-ups", name: "Typed", state: "reached" });
const task = await client.getTask(1);
console.log(`${milestone.name} ${milestone.state} ${task.estimateHours}`);
