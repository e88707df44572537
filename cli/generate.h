/* Files for other programs, printed from the tables of commands and options. */
#ifndef PHONG_CLI_GENERATE_H
#define PHONG_CLI_GENERATE_H

#define GENERATED_KINDS "man|bash|zsh|fish"

void ph_print_man_page(void);
void ph_print_bash_completion(void);
void ph_print_zsh_completion(void);
void ph_print_fish_completion(void);

#endif
