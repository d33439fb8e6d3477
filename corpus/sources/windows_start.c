/* What the profile runtime for Windows needs of Microsoft's start-up code, so that a program links without that. */
int main(void);
void __llvm_profile_initialize(void);
__declspec(dllimport) void ExitProcess(unsigned code);

unsigned long long __security_cookie;
void __security_check_cookie(void) {}
__attribute__((naked)) void __chkstk(void) { __asm__("ret"); } /* the whole stack is committed */

static void (*at_exit)(void);

int atexit(void (*function)(void)) {
    at_exit = function;
    return 0;
}

void start(void) {
    __llvm_profile_initialize();
    int code = main();
    at_exit();
    ExitProcess((unsigned)code);
}
