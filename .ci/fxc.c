/* Compiles one entry point with FXC, with the flags that wgpu passes. Usage: fxc DLL FILE ENTRY PROFILE */
#include <d3dcompiler.h>
#include <stdio.h>

static char source[1 << 24];

int main(int count, char **arguments) {
    if (count != 5) return 2;
    pD3DCompile compile = (pD3DCompile)GetProcAddress(LoadLibraryA(arguments[1]), "D3DCompile");
    FILE *file = fopen(arguments[2], "rb");
    if (!compile || !file) {
        puts("error: cannot load the compiler or the shader");
        return 2;
    }
    size_t length = fread(source, 1, sizeof source, file);
    ID3DBlob *code = NULL, *messages = NULL;
    HRESULT result = compile(source, length, arguments[2], NULL, NULL, arguments[3], arguments[4],
                             D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &messages);
    if (FAILED(result) && messages) puts(messages->lpVtbl->GetBufferPointer(messages));
    return FAILED(result);
}
