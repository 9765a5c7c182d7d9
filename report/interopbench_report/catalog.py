"""How the report names and orders what a file holds. Names that are not here still work."""

API_NAMES = {"gl": "OpenGL", "vulkan": "Vulkan", "d3d11": "Direct3D 11", "dxvk": "Direct3D 11 on DXVK"}
API_ALIASES = {"opengl": "gl", "ogl": "gl", "vk": "vulkan",
               **dict.fromkeys("dx dx11 d3d direct3d direct3d11 directx directx11".split(), "d3d11")}

CONTENDER = "contender"

# How the axes of a real frame read in a sentence.
AXIS_PHRASES = {"cuda-ms": "{} ms of CUDA", "graphics-ms": "{} ms of drawing", "hz": "{} Hz",
                "wait": "wait on the {}", "element": "{} elements", "staging": "{} memory",
                "acquire": "acquired {}"}

# The parts of a frame on the GPU, in their order.
TURN_METRICS = {"to_cuda_us": "the true map", "cuda_span_us": "CUDA's turn",
                "to_graphics_us": "the true unmap", "graphics_span_us": "graphics' turn",
                "gaps_us": "both gaps", "idle_switch_us": "the switch in idle time"}

OVERHEAD = "overhead_us"
BASELINES = ("cuda_only_us", "graphics_only_us")

FRAMES_FOR_P99 = 200

# Workloads whose default --count is not 1.
COUNTED_WORKLOADS = {"tiles"}

# The method that stands for its workload where the APIs are compared.
USUAL_METHODS = ("surface", "empty", "fused", "memcpy", "one-call", "register-every-frame", "direct",
                 "shader-copy")

# In the order of the report.
WORKLOAD_TITLES = {
    "replay": "A replay of a program's own frame",
    "produce": "A kernel writes, graphics reads",
    "consume": "Graphics renders, a kernel reads",
    "handoff": "An empty hand-off",
    "postprocess": "A post-process that inverts",
    "postprocess-blur": "A post-process that blurs",
    "copy": "Copies between linear memory and a surface",
    "display": "Showing linear memory",
    "readback": "Reading a half-float target as packed pixels",
    "tiles": "Many small tiles",
    "slices": "Rendered slices into a volume",
    "lifecycle": "Registering and resizing",
    "video": "Video frames in two planes",
    "depth": "Reading depth",
    "tensor": "Between a texture and a tensor",
}

# These have their columns in every CSV table. Others are shown where they are.
METRICS = ("frame_us", "latency_us", "cpu_us", "map_us", "unmap_us", "copy_us", "register_us",
           "cuda_only_us", "graphics_only_us")

# A median under this is below the timer's resolution, and counts as not measured.
MIN_MICROS = 1e-6

FAILURES = ("wrong-data", "error", "timeout")
NOT_RUN = "not-run"
STATUSES = ("ok", *FAILURES, "unsupported", "unavailable", NOT_RUN)


def api_name(api: str) -> str:
    return API_NAMES.get(api, api)
