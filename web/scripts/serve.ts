import { serve } from "./server";

const { address } = await serve(process.env.PORT ? Number(process.env.PORT) : undefined);
console.log(`The playground is at ${address}`);
