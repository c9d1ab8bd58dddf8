-- For wrk: POSTs the bodies in one file in turn, and counts the replies that are not in another.
-- A record in either file is its length, a newline, and its bytes.

local threads, requests, expected = {}, {}, {}
local sent = 0
wrong = 0 -- global, so that done() can read it from each thread

local function records(path)
  local file, list = assert(io.open(path, "rb")), {}
  for length in file:lines() do
    list[#list + 1] = file:read(tonumber(length))
  end
  return list
end

function setup(thread)
  threads[#threads + 1] = thread
end

function init(args)
  wrk.headers["Content-Type"] = "application/json"
  for index, body in ipairs(records(args[1])) do
    requests[index] = wrk.format("POST", nil, nil, body)
  end
  for _, reply in ipairs(records(args[2])) do
    expected[reply] = true
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function response(status, _, body)
  if status ~= 200 or (next(expected) and not expected[body]) then
    wrong = wrong + 1
  end
end

function done(summary, latency)
  local errors, all_wrong = summary.errors, 0
  for _, thread in ipairs(threads) do
    all_wrong = all_wrong + thread:get("wrong")
  end
  print(string.format('{"requests":%d,"us":%d,"p50":%d,"p99":%d,"wrong":%d,"lost":%d}',
    summary.requests, summary.duration, latency:percentile(50), latency:percentile(99), all_wrong,
    errors.connect + errors.read + errors.write + errors.timeout))
end
