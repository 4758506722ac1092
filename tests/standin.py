"""An OpenAI-compatible server on loopback that plays a capable model, and misbehaves on request."""

import asyncio
import hashlib
import json
import re
import threading
import time
import zlib

from aiohttp import web

from generation.pipeline.prompt_files import PROMPTS

KNOWN = {
    (item["question"], item["answer"]): item["good"]
    for path in PROMPTS.glob("*.known.json")
    for item in json.loads(path.read_text(encoding="utf-8"))
}
WORDS = ("amber", "basalt", "cobalt", "dacite", "ember", "flint", "garnet", "halite", "indigo", "jasper", "kaolin")


def words_for(text, count):
    return " ".join(WORDS[byte % len(WORDS)] for byte in hashlib.sha256(text.encode()).digest()[:count])


def kind_of(prompt):
    if "[[Yes]]" in prompt:
        return "check"
    return "distractor" if "Irrelevant Answer:" in prompt else "question" if "Q: <question>" in prompt else "quote"


def capable_reply(prompt):
    kind = kind_of(prompt)
    if kind == "question":
        company = re.search(r"annual report of (.+?)\. It is", prompt)[1]
        topic, answer = words_for(prompt, 2), words_for(prompt[1:], 6)
        if "question in Korean" in prompt:
            return f"Q: {company}의 {topic} 사업은 무엇을 공급합니까?\nA: {answer} 공급"
        return f"Q: What does {company} supply to {topic} buyers?\nA: It supplies {answer}."
    if kind == "distractor":
        return f"It supplies {words_for(prompt, 6)}."
    if kind == "check":
        last_item = prompt[prompt.rindex("Question:") :]
        known = [good for (question, answer), good in KNOWN.items() if question in last_item and answer in last_item]
        good = known[0] if known else zlib.crc32(last_item.split("\n")[0].encode()) % 4 > 0
        return f"I have weighed each point.\n\n[[{'Yes' if good else 'No'}]]"
    return "I cannot write that."


def completion(text, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text, **message},
        "finish_reason": finish_reason,
    }
    return web.json_response({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}})


def failure(status, message="Something failed", headers=None, **error):
    return web.json_response({"error": {"message": message, **error}}, status=status, headers=headers)


class StandIn:
    """`override(prompt, body)` may return a text or a response in place of the usual one, or seconds to hang."""

    def __init__(self):
        self.override = lambda prompt, body: None
        self.latency = 0
        self.prompts, self.times = [], []
        self.in_flight = self.most_in_flight = 0

    def count(self, kind):
        return sum(kind_of(prompt) == kind for prompt in self.prompts)

    async def _chat(self, request):
        body = await request.json()
        prompt = "\n".join(message["content"] for message in body["messages"])
        self.prompts.append(prompt)
        self.times.append(time.monotonic())
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        reply = self.override(prompt, body)
        hangs = isinstance(reply, float)
        await asyncio.sleep(reply if hangs else self.latency)
        self.in_flight -= 1
        if reply is None or hangs:
            reply = capable_reply(prompt)
        return completion(reply) if isinstance(reply, str) else reply

    async def _start(self):
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._chat)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
