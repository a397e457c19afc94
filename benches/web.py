"""How promptly `plyground serve` answers cheap requests while 50 clients ask for best moves."""

import http.client
import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

CLIENTS = 50
SECONDS = 10
BODY = json.dumps({"moves": ["b3 d3", "c2 c4"]})


def latencies(address, route, pause=0.0):
    """Milliseconds for each answer, asking again and again over one connection."""
    measured, end = [], time.perf_counter() + SECONDS
    with closing(http.client.HTTPConnection(address)) as connection:
        while (start := time.perf_counter()) < end:
            headers = {"Content-Type": "application/json"}
            connection.request("POST", f"/api/builders/{route}", BODY.encode(), headers)
            response = connection.getresponse()
            answer = response.read()
            if response.status != 200:
                sys.exit(f"{route} was refused: {answer}")
            measured.append(1000 * (time.perf_counter() - start))
            time.sleep(pause)
    return measured


def main():
    command = [sys.executable, "-m", "plyground", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split("http://")[1].split()[0]
            rows = {"position, idle server": latencies(address, "position", 0.01)}
            with ThreadPoolExecutor(CLIENTS) as pool:
                crowd = [pool.submit(latencies, address, "best-move") for _ in range(CLIENTS)]
                rows[f"position, {CLIENTS} searching"] = latencies(address, "position", 0.01)
            rows[f"best-move (1 s), {CLIENTS} clients"] = [ms for c in crowd for ms in c.result()]
        finally:
            server.terminate()

    print(f"{'request':<30}{'answers':>8}{'median ms':>11}{'99% ms':>9}{'worst ms':>10}")
    for name, times in rows.items():
        median, slow = statistics.median(times), statistics.quantiles(times, n=100)[98]
        print(f"{name:<30}{len(times):>8}{median:>11.1f}{slow:>9.1f}{max(times):>10.1f}")


if __name__ == "__main__":
    main()
