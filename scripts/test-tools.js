// Fetches the programs that only the tests need.
import { condaEnvironment, provideChromium, provideTurbohtml } from "./lib/toolchain.js";

provideChromium();
provideTurbohtml();
condaEnvironment("parallel");
condaEnvironment("age");
